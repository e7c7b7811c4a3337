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
	var sized, targeted *unit
	for u := range l.programFirst {
		if u.pointerBits() != 0 {
			sized = cmp.Or(sized, u)
			if u.pointerBits() != sized.pointerBits() {
				diag.New(diag.Invalid, u.triplePos, "%s has pointers of %d bits, and %s has pointers of %d",
					u.name, u.pointerBits(), sized.name, sized.pointerBits()).WithHint("compile all inputs for one target").Raise()
			}
		}
		if u.triple != "" {
			targeted = cmp.Or(targeted, u)
			if u.addressSpaces() != targeted.addressSpaces() {
				diag.New(diag.Invalid, u.triplePos, "%s is for %s and %s is for %s, whose address spaces differ",
					u.name, u.triple, targeted.name, targeted.triple).WithHint("compile all inputs for one target").Raise()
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

// addressSpaces names the numbering of the input's address spaces.
func (u *unit) addressSpaces() string {
	for _, arch := range [...]string{"nvptx", "amdgcn"} {
		if strings.HasPrefix(u.triple, arch) {
			return arch
		}
	}
	return ""
}

// checkLayouts refuses code that was compiled for other offsets than the module's data layout gives its types.
func (l *Linker) checkLayouts() {
	for _, u := range l.units {
		if !u.used || !u.hasLayout() || u.dataLayout == l.DataLayout {
			continue
		}
		check := layoutCheck{Module: l.Module, unit: u, other: u.layout(), alike: map[ir.Type]bool{}}
		for g := range u.all {
			switch {
			case !l.reached[g] || !g.IsDefinition():
			case g.Func == nil:
				check.memory(g.Type, g.Pos)
			default:
				check.function(g.Func)
			}
		}
	}
}

type layoutCheck struct {
	*ir.Module
	unit  *unit
	other ir.Layout
	alike map[ir.Type]bool
}

func (c *layoutCheck) function(f *ir.Func) {
	for _, in := range f.All {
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

// memory checks a type that lies in memory. A lone number is where its pointer says.
func (c *layoutCheck) memory(t ir.Type, pos diag.Pos) {
	if !t.IsNumber() {
		c.member(t, pos)
	}
}

func (c *layoutCheck) member(t ir.Type, pos diag.Pos) {
	if c.alike[t] {
		return
	}
	c.alike[t] = true
	if own, there := c.AlignIn(c.Layout, t), c.AlignIn(c.other, t); own != there {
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
