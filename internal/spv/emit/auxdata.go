package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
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
				e.auxAttributes(spirv.AuxFunctionAttribute, id, &f.Attrs)
				e.auxMetadata(spirv.AuxFunctionMetadata, id, f.Attached)
			}
		})
	}
	for _, g := range e.Globals {
		if id := e.globalIDs[g]; id != 0 && e.t.AuxData {
			e.Pos = g.Pos
			e.blaming(func() {
				if g.VariableAttrs != nil {
					e.auxAttributes(spirv.AuxVariableAttribute, id, g.VariableAttrs)
				}
				e.auxMetadata(spirv.AuxVariableMetadata, id, g.Attached)
			})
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

func (e *emitter) auxAttributes(op spirv.Op, id spirv.ID, attrs *ir.Attrs) {
	void := e.typeID(ir.Void)
	for bit, name := range &ir.AttrNames {
		if flag := ir.AttrFlags(1) << bit; attrs.Has(flag) && flag&ir.OfFunctions != 0 {
			e.w.Value(op, void, id, e.w.String(name))
		}
	}
	for _, attr := range attrs.Strings {
		operands := []spirv.ID{id, e.w.String(attr.Key)}
		if attr.Value != "" {
			operands = append(operands, e.w.String(attr.Value))
		}
		e.w.Value(op, void, operands...)
	}
}

// auxMetadata keeps the attachments that are lists of strings and constants. The set has no form for a list in a list.
func (e *emitter) auxMetadata(op spirv.Op, id spirv.ID, attached ir.Attachments) {
	for _, a := range attached {
		n := e.Node(a.Node)
		if n.Kind != ir.Tuple || a.Kind == abi.Decorations || a.Kind == abi.ParameterDecorations {
			continue
		}
		var values []spirv.ID
		for ref := range n.Elements {
			values = append(values, e.auxValue(ref))
		}
		if !slices.Contains(values, 0) {
			e.w.Value(op, e.typeID(ir.Void), append([]spirv.ID{id, e.w.String(a.Kind)}, values...)...)
		}
	}
}

// auxValue is zero for what the module cannot name.
func (e *emitter) auxValue(ref ir.Meta) spirv.ID {
	c := ref.Const()
	switch {
	case ref.IsString():
		return e.w.String(e.Text(ref))
	case c == 0:
		return 0
	case e.GlobalOf(e.Base(c)) != nil:
		return e.globalIDs[e.GlobalOf(e.Base(c))]
	case e.Const(c).Holds&^ir.HoldsUndef != 0:
		return 0
	}
	switch t := e.Const(c).Type; {
	case e.Info(t).Traits&^(ir.HasBool|ir.HasLongVector) == 0, t == ir.Ptr, e.Kind(t) == ir.KindInt && e.t.HasInt(e.Bits(t)):
		return e.constant(c)
	case e.Const(c).Kind == ir.ConstInt:
		return e.constant(e.Int(ir.I64, int64(e.Const(c).Bits)))
	}
	return 0
}
