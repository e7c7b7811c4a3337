package raise

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// handleClass is the name that a handle has in the manglings of OpenCL C, or "".
func handleClass(m *ir.Module, t ir.Type) string {
	info := m.Info(t)
	if info.Kind != ir.KindTarget {
		return ""
	}
	switch info.Name {
	case abi.SamplerType:
		return "ocl_sampler"
	case abi.EventType:
		return "ocl_event"
	case abi.DeviceEventType:
		return "ocl_clkevent"
	case abi.QueueType:
		return "ocl_queue"
	case abi.ReserveIDType:
		return "ocl_reserveid"
	case abi.PipeType:
		return "ocl_pipe"
	}
	if name, ok := strings.CutPrefix(info.Name, abi.TypePrefix+"Avc"); ok {
		return "ocl_" + abi.AVCPrefix + snake(strings.TrimSuffix(name, "INTEL")) + "_t"
	}
	i, ok := abi.ImageOf(m, t)
	if !ok || i.Dim > spirv.Dim3D && i.Dim != spirv.DimBuffer {
		return ""
	}
	return "ocl_image" + strconv.Itoa(i.Axes()) + "d" + pick(i.Dim == spirv.DimBuffer, "_buffer", "") + pick(i.Arrayed, "_array", "") +
		pick(i.Multisampled, "_msaa", "") + pick(i.Depth, "_depth", "") + accessSuffix(info.Ints[6:])
}

// accessSuffix takes an access qualifier, or none for reading.
func accessSuffix(access []uint32) string {
	if len(access) == 0 || access[0] == 0 {
		return "_ro"
	}
	return pick(access[0] == 1, "_wo", "_rw")
}

// snake undoes abi.Camel.
func snake(name string) string {
	var words []byte
	for i, letter := range []byte(name) {
		if letter >= 'A' && letter <= 'Z' {
			letter += 'a' - 'A'
			if i > 0 {
				words = append(words, '_')
			}
		}
		words = append(words, letter)
	}
	return string(words)
}

// pointers puts a pointer in the place of each handle that OpenCL C has. Both are of one size.
type pointers struct {
	x      *ir.Interner
	types  map[ir.Type]ir.Type
	consts map[ir.Value]ir.Value
}

func (p *pointers) typ(t ir.Type) ir.Type {
	if t <= ir.Ptr {
		return t
	}
	info := p.x.Info(t)
	if info.Traits&ir.HasHandle == 0 && info.Kind != ir.KindFunc || info.IsIdentified() {
		return t
	}
	if p.types == nil {
		p.types = map[ir.Type]ir.Type{}
	}
	if p.types[t] == 0 {
		p.types[t] = p.convert(t, info)
	}
	return p.types[t]
}

func (p *pointers) convert(t ir.Type, info *ir.TypeInfo) ir.Type {
	switch {
	case info.IsAggregate():
		return p.x.MapMembers(t, p.typ)
	case info.Kind == ir.KindFunc:
		return p.x.FuncType(p.typ(info.Elem), p.each(info.Fields), info.Variadic)
	case handleClass(p.x.Module, t) != "" || info.Name == abi.SampledImageType || info.Name == abi.VMEImageType:
		return p.x.Pointer(abi.HandleSpace(info.Name))
	}
	return t
}

func (p *pointers) each(types []ir.Type) []ir.Type {
	converted := make([]ir.Type, len(types))
	for i, t := range types {
		converted[i] = p.typ(t)
	}
	return converted
}

func (p *pointers) constant(v ir.Value) ir.Value {
	if !v.IsConst() {
		return v
	}
	c := p.x.Const(v)
	if p.x.Info(c.Type).Traits&ir.HasHandle == 0 && c.Holds&ir.HoldsExpr == 0 {
		return v
	}
	if len(c.Elems) == 0 {
		return p.x.Filled(c.Kind, p.typ(c.Type))
	}
	if p.consts == nil {
		p.consts = map[ir.Value]ir.Value{}
	}
	if p.consts[v] == 0 {
		elems, e := slices.Clone(c.Elems), c.Expr
		e.Elem = p.typ(e.Elem)
		for i, elem := range elems {
			elems[i] = p.constant(elem)
		}
		if c.Kind == ir.ConstExpr {
			p.consts[v] = p.x.Expr(e, p.typ(c.Type), elems...)
		} else {
			p.consts[v] = p.x.Aggregate(p.typ(c.Type), elems)
		}
	}
	return p.consts[v]
}

// inHeads converts all but the functions' instructions and parameters. A named struct stays the same type,
// and keeps its traits, so that its constants are still known to need converting.
// It reports whether the module has any handle.
func (p *pointers) inHeads() (found bool) {
	x := p.x
	for _, info := range x.Types {
		found = found || info.Kind == ir.KindTarget
		if info.IsIdentified() && info.Traits&ir.HasHandle != 0 {
			info.Fields = p.each(info.Fields)
		}
	}
	if !found {
		return false
	}
	for _, g := range x.Globals {
		g.Type, g.Init = p.typ(g.Type), p.constant(g.Init)
	}
	for _, f := range x.Funcs {
		f.Type, f.Result = p.typ(f.Type), p.typ(f.Result)
		p.inAttrs(f.ParamAttrs)
	}
	return true
}

func (p *pointers) inAttrs(attrs []ir.Attrs) {
	for i := range attrs {
		attrs[i].Pointee = p.typ(attrs[i].Pointee)
	}
}

func (p *pointers) inBody(f *ir.Func) {
	for i := range f.Insts {
		in := &f.Insts[i]
		in.Type = p.typ(in.Type)
		if in.Op == ir.Call || in.Op == ir.GEP || in.Op == ir.Alloca {
			in.SetElem(p.typ(in.Elem()))
		}
		args := f.Args(in)
		for j, arg := range args {
			args[j] = p.constant(arg)
		}
	}
	for site := range f.CallSites() {
		p.inAttrs(site.ParamAttrs)
	}
}
