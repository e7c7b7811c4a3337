package compute

import (
	"math"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (p *pass) checkScope(scope ir.Value) {
	if scope != p.Word(spirv.ScopeWorkgroup) && scope != p.Word(spirv.ScopeSubgroup) {
		diag.Refuse(p.Pos, "on Vulkan, the items that wait for one another must be known to be a work-group or a subgroup")
	}
}

func (p *pass) barrier(scope ir.Value, memory uint32) ir.Value {
	p.checkScope(scope)
	return p.Do(spirv.OpControlBarrier, ir.Void, scope, scope, p.Word(spirv.SemanticsAcquireRelease|memory))
}

func (p *pass) localBarrier() {
	p.barrier(p.Word(spirv.ScopeWorkgroup), spirv.SemanticsWorkgroupMemory)
}

// copyInGroup shares an asynchronous copy among the items, and does it at once. Waiting is then a barrier.
func (p *pass) copyInGroup(args []ir.Value) {
	scope, to, from, count, stride := args[0], args[1], args[2], args[3], args[4]
	p.checkScope(scope)
	view := p.Def(to, ir.GEP)
	if view == nil {
		diag.Refuse(p.Pos, "the type of this copy's elements is not known")
	}
	t, index := view.Elem(), p.TypeOf(count)
	if p.Lanes(t) == 3 {
		t = p.Vector(4, p.Scalar(t))
	}
	first, step := p.itemIndex(), p.itemCount()
	if scope == p.Word(spirv.ScopeSubgroup) {
		first, step = p.builtIn(spirv.BuiltInSubgroupLocalInvocationId, 0), p.builtIn(spirv.BuiltInSubgroupSize, 0)
	}
	element := func(pointer, i ir.Value) ir.Value {
		if p.Space(p.TypeOf(pointer)) != target.Local {
			i = p.Mul(i, p.Fit(stride, index))
		}
		return p.Index(t, pointer, i)
	}
	first = p.Fit(first, index)
	p.If(p.Compare(ir.ULT, first, count), func() ir.Value {
		p.Loop([]ir.Value{first}, func(state []ir.Value) ([]ir.Value, ir.Value) {
			p.Store(p.Load(t, element(from, state[0]), p.Natural(t)), element(to, state[0]), p.Natural(t))
			next := p.Add(state[0], p.Fit(step, index))
			return []ir.Value{next}, p.Compare(ir.ULT, next, count)
		})
		return 0
	}, nil)
}

// collective is a vote, a broadcast, a reduction or a scan. Vulkan has them for subgroups alone.
func (p *pass) collective(op spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	p.checkScope(args[0])
	x, operation := args[1], uint64(spirv.GroupReduce)
	if op != spirv.OpGroupBroadcast && len(args) > 2 {
		x = args[2]
		operation, _ = p.Unsigned(args[1])
	}
	inSubgroup := args[0] == p.Word(spirv.ScopeSubgroup)
	return p.EachLane(t, []ir.Value{x}, func(t ir.Type, lane []ir.Value) ir.Value {
		switch {
		case inSubgroup && op == spirv.OpGroupBroadcast:
			return p.Do(op.NonUniformForm(), t, args[0], lane[0], p.Fit(p.Member(args[2], 0), ir.I32))
		case inSubgroup:
			return p.Do(op.NonUniformForm(), t, append(args[:len(args)-1:len(args)-1], lane[0])...)
		case op == spirv.OpGroupBroadcast:
			return p.broadcast(lane[0], p.Fit(p.linear(args[2], p.groupSize()), ir.I32))
		}
		return p.scan(op, operation, lane[0])
	})
}

// slots is local memory with a scalar for each item.
type slots struct {
	*pass
	variable *ir.Global
	t, held  ir.Type
}

func (p *pass) slotsOf(t ir.Type) slots {
	size := max(4, p.StoreSize(t))
	if p.scratch[size] == nil {
		p.scratch[size] = p.newLocal("work.group.scratch", uint32(size), p.out.GroupSizeIDs[:]...)
	}
	return slots{p, p.scratch[size], t, p.IntType(uint32(8 * size))}
}

func (s slots) get(i ir.Value) ir.Value {
	return s.FromBits(s.Fit(s.Load(s.held, s.Index(s.held, s.variable.Value, i), s.Natural(s.held)), s.IntLike(s.t)), s.t)
}

func (s slots) put(i, x ir.Value) ir.Value {
	return s.Store(s.Fit(s.ToBits(x), s.held), s.Index(s.held, s.variable.Value, i), s.Natural(s.held))
}

// exchange publishes x, and gives what another item has published. The slots are free again afterwards.
func (s slots) exchange(x, other ir.Value) ir.Value {
	s.put(s.itemIndex(), x)
	s.localBarrier()
	got := s.get(other)
	s.localBarrier()
	return got
}

func (p *pass) broadcast(x, from ir.Value) ir.Value { return p.slotsOf(p.TypeOf(x)).exchange(x, from) }

// scan doubles, in each round, the run of items that an item has combined.
func (p *pass) scan(op spirv.Op, operation uint64, x ir.Value) ir.Value {
	s, own, count := p.slotsOf(p.TypeOf(x)), p.itemIndex(), p.itemCount()
	combine, identity := p.combination(op, p.TypeOf(x))
	// before is what the item that far before has, if there is one.
	before := func(x, distance ir.Value) (got, exists ir.Value) {
		exists = p.Compare(ir.UGE, own, distance)
		return s.exchange(x, p.Select(exists, p.Sub(own, distance), own)), exists
	}
	x = p.Loop([]ir.Value{x, p.Word(1)}, func(state []ir.Value) ([]ir.Value, ir.Value) {
		got, exists := before(state[0], state[1])
		further := p.With(ir.Shl, state[1], 1)
		return []ir.Value{p.Select(exists, combine(got, state[0]), state[0]), further}, p.Compare(ir.ULT, further, count)
	})[0]
	switch operation {
	case spirv.GroupReduce:
		return s.exchange(x, p.With(ir.Sub, count, 1))
	case spirv.GroupExclusiveScan:
		got, exists := before(x, p.Word(1))
		return p.Select(exists, got, identity)
	}
	return x
}

func (p *pass) combination(op spirv.Op, t ir.Type) (combine func(x, y ir.Value) ir.Value, identity ir.Value) {
	binary := func(op ir.Op) func(x, y ir.Value) ir.Value {
		return func(x, y ir.Value) ir.Value { return p.Binary(op, x, y) }
	}
	extreme := func(id ir.Intrinsic) func(x, y ir.Value) ir.Value {
		return func(x, y ir.Value) ir.Value { return p.Intrinsic(id, t, x, y) }
	}
	switch op {
	case spirv.OpGroupIAdd:
		return p.Add, p.Zero(t)
	case spirv.OpGroupFAdd:
		return binary(ir.FAdd), p.Zero(t)
	case spirv.OpGroupIMulKHR:
		return p.Mul, p.Int(t, 1)
	case spirv.OpGroupFMulKHR:
		return binary(ir.FMul), p.Real(t, 1)
	case spirv.OpGroupSMin:
		return extreme(ir.SMin), p.BigInt(t, ir.Ones(p.Bits(t)-1))
	case spirv.OpGroupUMin:
		return extreme(ir.UMin), p.Int(t, -1)
	case spirv.OpGroupFMin:
		return extreme(ir.MinNum), p.Real(t, math.Inf(1))
	case spirv.OpGroupSMax:
		return extreme(ir.SMax), p.BigInt(t, ir.Power(p.Bits(t)-1))
	case spirv.OpGroupUMax:
		return extreme(ir.UMax), p.Zero(t)
	case spirv.OpGroupFMax:
		return extreme(ir.MaxNum), p.Real(t, math.Inf(-1))
	case spirv.OpGroupAll, spirv.OpGroupBitwiseAndKHR, spirv.OpGroupLogicalAndKHR:
		return p.And, p.Int(t, -1)
	case spirv.OpGroupAny, spirv.OpGroupBitwiseOrKHR, spirv.OpGroupLogicalOrKHR:
		return p.Or, p.Zero(t)
	}
	return p.Xor, p.Zero(t)
}
