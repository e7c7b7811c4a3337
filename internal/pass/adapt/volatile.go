package adapt

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// splitBesideVolatile stores vectors to local memory lane by lane in a function that also has volatile accesses there,
// as code for lockstep warps does. Intel's runtime would store only the first lane.
func (a *adapter) splitBesideVolatile(f *ir.Func) {
	isLocal := func(in *ir.Inst) bool {
		args := f.Args(in)
		return (in.Op == ir.Load || in.Op == ir.Store) && in.Order == ir.NotAtomic && a.Space(a.TypeIn(f, args[len(args)-1])) == target.Local
	}
	hasVolatile := false
	for _, in := range f.All {
		hasVolatile = hasVolatile || in.Flags&ir.Volatile != 0 && isLocal(in)
	}
	if !hasVolatile {
		return
	}
	a.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		if in.Op != ir.Store || !isLocal(in) || a.Lanes(a.TypeOf(args[0])) == 0 || !a.isPlain(a.TypeOf(args[0])) {
			return v
		}
		for i, lane := range a.Members(args[0]) {
			offset := uint64(i) * a.StoreSize(a.TypeOf(lane))
			a.Store(lane, a.Offset(args[1], offset), in.Access().At(offset))
		}
		return 0
	})
}
