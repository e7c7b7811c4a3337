package emit

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The instructions of NonSemantic.AuxData. Each takes a global, a name, and values.
const (
	auxFunctionMetadata spirv.Op = spirv.Op(spirv.AuxData)<<16 | iota
	auxFunctionAttribute
	auxVariableMetadata
)

// auxData keeps attributes and metadata that SPIR-V has no place for. It names functions, so it must come after them.
func (e *emitter) auxData() []*spirv.Chunk {
	if !e.t.AuxData && !e.t.KernelArgStrings {
		return nil
	}
	for _, f := range e.Funcs {
		e.Pos = f.Pos
		e.blaming(func() {
			if f.Kernel && e.t.KernelArgStrings {
				e.kernelArgString(f, "kernel_arg_type")
				e.kernelArgString(f, "kernel_arg_type_qual")
			}
			if id := e.globalIDs[f.Global]; id != 0 && e.t.AuxData {
				e.auxAttributes(id, &f.Attrs)
				e.auxMetadata(auxFunctionMetadata, id, f.Attached)
			}
		})
	}
	for _, g := range e.Globals {
		if id := e.globalIDs[g]; id != 0 && e.t.AuxData {
			e.Pos = g.Pos
			e.blaming(func() { e.auxMetadata(auxVariableMetadata, id, g.Attached) })
		}
	}
	return []*spirv.Chunk{e.w.Finish()}
}

// kernelArgString is "<kind>.<kernel>.<first>,<second>,", where OpenCL drivers look for it.
func (e *emitter) kernelArgString(f *ir.Func, kind string) {
	list := f.Attached.Find(kind)
	if list == 0 {
		return
	}
	var text strings.Builder
	text.WriteString(kind + "." + f.Name + ".")
	for ref := range e.Node(list).Elements {
		if text.Len() <= spirv.MaxString {
			text.WriteString(e.Text(ref) + ",")
		}
	}
	e.w.Keep(e.w.String(text.String()))
}

func (e *emitter) auxAttributes(id spirv.ID, attrs *ir.Attrs) {
	void := e.typeID(ir.Void)
	for bit, name := range &ir.AttrNames {
		if flag := ir.AttrFlags(1) << bit; attrs.Has(flag) && flag&ir.OfFunctions != 0 {
			e.w.Value(auxFunctionAttribute, void, id, e.w.String(name))
		}
	}
	for _, attr := range attrs.Strings {
		operands := []spirv.ID{id, e.w.String(attr.Key)}
		if attr.Value != "" {
			operands = append(operands, e.w.String(attr.Value))
		}
		e.w.Value(auxFunctionAttribute, void, operands...)
	}
}

// auxMetadata keeps the attachments that are lists of strings and numbers.
func (e *emitter) auxMetadata(op spirv.Op, id spirv.ID, attached ir.Attachments) {
	for _, a := range attached {
		if n := e.Node(a.Node); e.isFlat(n) && !strings.HasPrefix(a.Kind, abi.TypePrefix) {
			operands := []spirv.ID{id, e.w.String(a.Kind)}
			for ref := range n.Elements {
				if ref.IsString() {
					operands = append(operands, e.w.String(e.Text(ref)))
				} else {
					operands = append(operands, e.constant(ref.Const()))
				}
			}
			e.w.Value(op, e.typeID(ir.Void), operands...)
		}
	}
}

func (e *emitter) isFlat(n *ir.Node) bool {
	for ref := range n.Elements {
		if ref.IsString() {
			continue
		}
		if c := ref.Const(); c == 0 || e.Const(c).Holds&^ir.HoldsUndef != 0 || e.Info(e.Const(c).Type).Traits&^(ir.HasBool|ir.HasLongVector) != 0 {
			return false
		}
	}
	return n.Kind == ir.Tuple
}
