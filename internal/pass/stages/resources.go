package stages

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/rules"
	"github.com/llspv/llspv/internal/target"
)

// checkResources holds the layouts of buffers, and the instructions on images, to Vulkan's rules.
// They follow from types that the input is free to choose.
func checkResources(x *ir.Interner, t *target.Target) {
	layouts, checker := layouts{x, map[ir.Type]extent{}}, rules.New(x, t)
	for _, f := range x.Funcs {
		for _, in := range f.All {
			args := f.Args(in)
			for _, arg := range args {
				if g := x.GlobalOf(arg); g != nil && x.Kind(g.Type) == ir.KindTarget {
					layouts.extentOf(g, g.Type)
				}
			}
			if in.Op != ir.SPIRV || !in.SPIRV().OnImage() {
				continue
			}
			if broken := checker.Broken(f, in.SPIRV(), in.Type, args); broken != "" {
				diag.Fail(in.Pos, "this use of %s has no form in Vulkan: %s", x.TypeName(x.TypeIn(f, args[0])), broken)
			}
		}
	}
}

// extent is where a type's last byte ends, and the size of its widest scalar, which the loosest layout aligns it to.
type extent struct{ size, align uint64 }

type layouts struct {
	*ir.Interner
	known map[ir.Type]extent
}

// extentOf refuses a type in g whose members overlap or are not aligned.
func (l layouts) extentOf(g *ir.Global, t ir.Type) extent {
	if known, ok := l.known[t]; ok {
		return known
	}
	whole := extent{l.StoreSize(t), max(1, uint64(l.Bits(t)/8))}
	place := func(member extent, offset, after uint64) {
		if offset%member.align != 0 || offset < after {
			diag.Refuse(g.Pos, "in %s a member at byte %d is not aligned, or overlaps the one before", g.Spelled(), offset)
		}
	}
	switch info := l.Info(t); {
	case l.IsTarget(t, abi.ArrayType) && len(info.Fields) == 1 && len(info.Ints) == 2:
		whole = l.extentOf(g, info.Fields[0])
		if length, stride := uint64(info.Ints[0]), uint64(info.Ints[1]); stride != 0 {
			place(whole, stride, whole.size)
			whole.size += (max(1, length) - 1) * stride
		}
	case l.IsTarget(t, abi.StructType) && len(info.Ints) == 1+len(info.Fields):
		whole = extent{0, 1}
		for i, field := range info.Fields {
			member, offset := l.extentOf(g, field), uint64(info.Ints[1+i])
			place(member, offset, whole.size)
			whole = extent{offset + member.size, max(whole.align, member.align)}
		}
	}
	l.known[t] = whole
	return whole
}
