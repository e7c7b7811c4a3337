package link

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// Describe gives the module the triple and the data layout of its inputs, and for the time being the
// functions and lists of the program, which is what a target is settled from.
func (l *Linker) Describe() {
	var sized *unit
	for u := range l.programFirst {
		if u.pointerBits() != 0 {
			sized = cmp.Or(sized, u)
			if u.pointerBits() != sized.pointerBits() {
				diag.New(diag.Invalid, u.triplePos, "%s has pointers of %d bits, and %s has pointers of %d",
					u.name, u.pointerBits(), sized.name, sized.pointerBits()).WithHint("compile all inputs for one target").Raise()
			}
		}
		// Shader code that is made to be linked names no stage, and the module is for that of its entry point.
		if l.Triple == "" || !u.Library && strings.HasSuffix(l.Triple, "-library") && strings.Contains(u.triple, "vulkan") {
			l.Triple, l.TriplePos = u.triple, u.triplePos
		}
		l.SourceName = cmp.Or(l.SourceName, u.sourceName)
		if u.hasLayout() {
			l.DataLayout = cmp.Or(l.DataLayout, u.dataLayout)
		}
		if !u.Library {
			l.Funcs, l.Named = append(l.Funcs, u.funcs...), append(l.Named, u.named...)
		}
	}
}

func (u *unit) hasLayout() bool { return target.IsLayout(u.dataLayout) }

func (u *unit) layout() ir.Layout {
	layout, _ := ir.ParseLayout(u.dataLayout) // the readers have checked it
	return layout
}

// pointerBits is zero for an input that suits any size.
func (u *unit) pointerBits() uint32 {
	bits := target.PointerBits(u.triple)
	if bits == 0 && u.hasLayout() {
		return u.layout().PointerBits
	}
	return bits
}

// numbering names the way in which a target numbers its address spaces.
func numbering(triple string) string {
	for _, arch := range [...]string{"nvptx", "amdgcn"} {
		if strings.HasPrefix(triple, arch) {
			return arch
		}
	}
	return ""
}

// checkTargets refuses code that was compiled for other offsets or address spaces than those of the module.
func (l *Linker) checkTargets() {
	for _, u := range l.units {
		check := targetCheck{Module: l.Module, unit: u, otherSpaces: u.triple != "" && numbering(u.triple) != numbering(l.Triple)}
		check.otherLayout = u.hasLayout() && u.dataLayout != l.DataLayout
		if !u.used || !check.otherSpaces && !check.otherLayout {
			continue
		}
		check.layout, check.alike = u.layout(), map[ir.Type]bool{}
		for g := range u.all {
			switch {
			case !l.reached[g] || !g.IsDefinition():
			case g.Func == nil:
				check.pointer(l.Const(g.Value).Type, g.Pos)
				check.memory(g.Type, g.Pos)
			default:
				check.function(g.Func)
			}
		}
	}
}

type targetCheck struct {
	*ir.Module
	unit                     *unit
	otherSpaces, otherLayout bool
	layout                   ir.Layout
	alike                    map[ir.Type]bool
}

func (c *targetCheck) function(f *ir.Func) {
	for _, in := range f.All {
		for _, arg := range f.Args(in) {
			c.pointer(c.TypeIn(f, arg), in.Pos)
		}
		switch in.Op {
		case ir.GEP, ir.Alloca:
			c.memory(in.Elem(), in.Pos)
		case ir.Load:
			c.memory(in.Type, in.Pos)
		case ir.Store:
			c.memory(c.TypeIn(f, f.Args(in)[0]), in.Pos)
		}
	}
}

// pointer lets through the address spaces that all targets number alike.
func (c *targetCheck) pointer(t ir.Type, pos diag.Pos) {
	if space := c.Space(t); c.otherSpaces && space != target.Private && space != target.Global && space != target.Local {
		diag.New(diag.Unsupported, pos, "address space %d means one thing for %s, the target of %s, and another for %s",
			space, c.unit.triple, c.unit.name, cmp.Or(c.Triple, "SPIR-V")).WithHint("compile all inputs for one target").Raise()
	}
}

// memory checks a type that lies in memory. A lone number is where its pointer says.
func (c *targetCheck) memory(t ir.Type, pos diag.Pos) {
	if c.otherLayout && !t.IsNumber() {
		c.member(t, pos)
	}
}

func (c *targetCheck) member(t ir.Type, pos diag.Pos) {
	if c.alike[t] {
		return
	}
	c.alike[t] = true
	if own, there := c.AlignIn(c.Layout, t), c.AlignIn(c.layout, t); own != there {
		diag.New(diag.Unsupported, pos, "the data layout of %s aligns %s to %d bytes, and that of the first input to %d",
			c.unit.name, c.TypeName(t), there, own).WithHint("compile all inputs for one target").Raise()
	}
	switch info := c.Info(t); info.Kind {
	case ir.KindArray:
		c.member(info.Elem, pos)
	case ir.KindStruct:
		for _, field := range info.Fields {
			c.member(field, pos)
		}
	}
}
