package logical

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// trace finds the facts of all functions. If that shows variables to merge, it starts again with the merged ones.
func (m *module) trace() {
	m.findFacts()
	if m.mergeVariables() {
		m.findFacts()
	}
	m.spellOutGroups()
}

func (m *module) findFacts() {
	m.solver = solver{constants: map[ir.Value]*node{}}
	m.outside = m.newNode(ir.Void)
	if m.device != nil {
		m.address = m.newNode(ir.Void)
		m.learn(m.address, m.device.start())
	}
	for _, r := range m.roots[1:] {
		r.stored = nil
	}
	m.eachBody(func() { m.facts, m.result = make([]*node, len(m.source.Insts)), m.newNode(m.source.Result) })
	m.eachBody(func() {
		for _, param := range m.source.Params {
			if r := m.origins[param]; r != nil {
				m.learn(m.nodeOf(param), r.start())
			}
		}
		for v, in := range m.source.All {
			m.Pos = in.Pos
			m.link(v, in, m.source.Args(in))
		}
	})
	m.solve()
}

// carries reports whether a value of type t can have some of a reference's bits.
func (m *module) carries(t ir.Type) bool {
	return m.holdsReference(t) || m.rebuildsReferences && m.Kind(t).IsData()
}

// nodeOf is nil for an operand that can hold no reference.
func (m *module) nodeOf(v ir.Value) *node {
	switch {
	case v.IsLocal():
		return m.nodeIn(m.body, v)
	case v.IsConst() && m.isAddress(m.TypeOf(v)):
		return m.address
	case !v.IsConst() || m.Const(v).Holds&ir.HoldsGlobal == 0:
		return nil
	case m.constants[v] != nil:
		return m.constants[v]
	}
	c := m.Const(v)
	n := m.newNode(c.Type)
	m.constants[v] = n
	switch {
	case c.Kind != ir.ConstGlobal:
		in := c.Expr.Inst(c.Type)
		m.linkComputation(n, &in, c.Elems)
	case c.Global.Alias:
		m.copyInto(n, m.nodeOf(c.Global.Init))
	default:
		m.learn(n, m.globalRoot(c.Global).start())
	}
	return n
}

func (m *module) nodeIn(b *body, v ir.Value) *node {
	if t := b.source.Insts[v].Type; m.isAddress(t) {
		return m.address
	} else if b.facts[v] == nil && m.carries(t) {
		b.facts[v] = m.newNode(t)
	}
	return b.facts[v]
}

func (m *module) fact(v ir.Value) fact {
	if v.IsLocal() && int(v) < len(m.facts) && m.facts[v] != nil {
		return m.facts[v].fact
	}
	if m.device != nil && m.FuncOf(v) == nil && m.isAddress(m.TypeOf(v)) {
		return m.address.fact
	}
	if g := m.GlobalOf(v); g != nil {
		return m.globalRoot(g).start()
	}
	return fact{}
}

// link adds the edges of an instruction.
func (m *module) link(v ir.Value, in *ir.Inst, args []ir.Value) {
	own := m.nodeOf(v)
	if m.rebuilds(in) && m.mayBeAddress(in.Type) {
		m.learn(own, m.device.start())
	}
	through := func(pointer ir.Value, by way, value *node) {
		if value != nil && value != m.address {
			m.connect(m.nodeOf(pointer), edge{to: value, by: by})
		}
	}
	switch {
	case in.Op == ir.Load:
		through(args[0], loads, own)
	case in.Op == ir.Store:
		through(args[1], stores, m.nodeOf(args[0]))
	case in.Op == ir.AtomicRMW && in.RMW() != ir.RMWXchg:
		through(args[0], loads, own)
		m.linkComputation(own, in, args[1:])
		m.connect(own, edge{to: own, by: computed})
		through(args[0], stores, own)
	case in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg:
		through(args[0], loads, own)
		through(args[0], stores, m.nodeOf(args[len(args)-1]))
	case isCopy(in):
		if m.rebuildsReferences || len(m.constantMembers) > 0 {
			bytes := m.newNode(ir.Void)
			through(args[1], loads, bytes)
			through(args[0], stores, bytes)
		}
	case in.Is(ir.MemSet):
		through(args[0], stores, m.nodeOf(args[1]))
	case in.Op == ir.Ret && len(args) > 0:
		m.copyInto(m.result, m.nodeOf(args[0]))
	case m.holdsReference(in.Type) && (in.Op == ir.Alloca || in.Op == ir.CallIntrinsic || in.Op == ir.SPIRV || in.Op == ir.Call && !m.passesAddresses(args[0])):
		m.linkOrigin(v, in, args)
	case in.Op == ir.Call && m.bodyOf[m.FuncOf(args[0])] != nil:
		callee := m.bodyOf[m.FuncOf(args[0])]
		for i, param := range callee.source.Params {
			m.copyInto(m.nodeIn(callee, param), m.nodeOf(args[1+i]))
		}
		m.copyInto(own, callee.result)
	case !m.rebuildsReferences && (in.Op == ir.Call || in.Op == ir.SPIRV):
	case in.Op == ir.Call || in.Op == ir.SPIRV:
		// It may give, and store through any pointer, anything that it gets. An imported function may keep it, too.
		mixed := m.outside
		if in.Op == ir.SPIRV {
			mixed = m.newNode(ir.Void)
		}
		for _, arg := range args {
			if !m.hasReference(arg) && m.FuncOf(arg) == nil {
				m.connect(m.nodeOf(arg), edge{to: mixed, by: computed})
			} else if m.hasReference(arg) {
				through(arg, loads, mixed)
				through(arg, stores, mixed)
			}
		}
		m.copyInto(own, mixed)
	case own != nil && in.Op != ir.CallIntrinsic:
		m.linkComputation(own, in, args)
	}
}

// linkComputation is for an instruction or a constant whose value comes from its operands alone.
func (m *module) linkComputation(own *node, in *ir.Inst, args []ir.Value) {
	e := edge{to: own}
	switch {
	case in.Op == ir.ICmp || in.Op == ir.FCmp:
		return
	case in.Op == ir.GEP:
		e.by, e.at, args = moved, m.advanced(offset{}, in.Elem(), args[1:], false), args[:1]
	case in.Op == ir.Select:
		args = args[1:]
	case in.Op.IsBinary() || in.Op.IsFloatCast() || in.Op == ir.FNeg:
		e.by = computed
	}
	for _, arg := range args {
		m.connect(m.nodeOf(arg), e)
	}
}

// linkOrigin is for an instruction that makes a reference out of something else.
func (m *module) linkOrigin(v ir.Value, in *ir.Inst, args []ir.Value) {
	own := m.nodeOf(v)
	switch {
	case in.Is(ir.ResourcePointer) || in.Is(ir.ResourceBase):
		m.connect(m.nodeOf(args[0]), edge{to: own, by: entered, at: m.elementOffset(in, args, false)})
		return
	case in.Is(ir.HandleFromBinding) || in.Is(ir.HandleFromImplicitBinding):
		m.learn(own, fact{handles: m.traceHandle(in, args)})
		return
	case in.Is(ir.CounterFromBinding) || in.Is(ir.CounterFromImplicitBinding):
		source := m.source
		m.connect(m.nodeOf(args[0]), edge{to: own, by: counted, counter: func(buffer *root) set {
			if buffer.binding == nil {
				return nil
			}
			m.F, m.Pos = source, in.Pos
			return m.bound(in, args, buffer.name+".counter", buffer.binding.count)
		}})
		return
	case m.origins[v] != nil:
	case in.Op == ir.Alloca:
		m.origins[v] = m.addRoot(&root{name: m.source.NameOf(v), content: in.Elem(), local: v, owner: m.source})
	case in.Op == ir.SPIRV && m.isHandle(in.Type):
		m.origins[v] = m.addRoot(&root{space: target.Constant, content: in.Type, handle: in.Type, local: v, owner: m.source})
	default:
		diag.Refuse(in.Pos, "a call that gives %s has no form in a shader, unless it can be inlined", m.TypeName(in.Type))
	}
	m.learn(own, m.origins[v].start())
}

// elementOffset is where in a buffer the pointer lies that an intrinsic gives.
func (m *module) elementOffset(in *ir.Inst, args []ir.Value, compute bool) offset {
	handle := m.Info(m.TypeOf(args[0]))
	if in.Is(ir.ResourceBase) || handle.Name != abi.BufferType || len(handle.Fields) == 0 {
		return offset{}
	}
	content := handle.Fields[0]
	index, known := m.Unsigned(args[1])
	switch info := m.Info(content); {
	case m.Lanes(m.TypeOf(args[1])) > 0:
	case info.Kind == ir.KindArray && known:
		return offset{fixed: int64(index * m.Info(info.Elem).Size)}
	case info.Kind == ir.KindArray:
		return m.scaled(args[1], int64(m.Info(info.Elem).Size), compute)
	case info.Kind == ir.KindStruct || m.IsTarget(content, abi.LayoutType):
		if _, offsets := m.fieldsOf(content); known && index < uint64(len(offsets)) {
			return offset{fixed: int64(offsets[index])}
		}
	case known && index == 0:
		return offset{}
	}
	diag.Fail(in.Pos, "the index names no element of %s", m.TypeName(content))
	return offset{}
}
