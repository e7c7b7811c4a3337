package adapt

import (
	"math/bits"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// Flat and constant pointers are inferred. Each has a node, and what it may point to flows along the edges from where it is
// made to where it is used. A node that ends with one kind of memory gets that address space, and any other is generic.
// All such pointers in memory, in aggregates and in integers share one node, so that they agree on their bits.

// places is a set of kinds of memory, each the bit of its address space in SPIR-V.
type places uint8

const (
	inPrivate  places = 1 << target.Private
	inGlobal   places = 1 << target.Global
	inConstant places = 1 << target.Constant
	inLocal    places = 1 << target.Local
	anywhere          = inPrivate | inGlobal | inLocal
)

type node int32

// The first nodes are those that nothing flows into; the one for a set of places has that number.
const (
	noNode     node = 0
	memoryNode      = node(anywhere|inConstant) + 1
)

func (p places) node() node { return node(p) }

type inference struct {
	*adapter
	places []places // by node
	edges  [][]node
	// nodes has those of each function's values. That of its result stands at 0.
	nodes [][]node
	// constantsAreGlobal is set if any pointer to a constant must mix with others, which none can in SPIR-V.
	constantsAreGlobal bool
	// needsWritable has the nodes that cannot be in the constant space.
	needsWritable []node
	stored        map[ir.Value]bool // constants
}

// fixedSpace is ours for a space of the source that is not inferred, or Generic for one that is.
func fixedSpace(space uint32) uint32 {
	switch space {
	case globalSpace:
		return target.Global
	case sharedSpace:
		return target.Local
	case privateSpace:
		return target.Private
	}
	return target.Generic
}

func (a *adapter) isInferred(t ir.Type) bool {
	return a.ScalarKind(t) == ir.KindPointer && (a.Space(t) == flatSpace || a.Space(t) == constantSpace)
}

func (a *adapter) infer() *inference {
	s := &inference{adapter: a, nodes: make([][]node, len(a.Funcs)), stored: map[ir.Value]bool{}}
	for n := range memoryNode {
		s.add(places(n))
	}
	s.add(inGlobal) // the host writes addresses too
	for _, g := range a.Globals {
		if !g.Alias && !strings.HasPrefix(g.Name, "llvm.") {
			s.store(g.Init)
		}
	}
	for _, f := range a.Funcs {
		s.head(f)
	}
	for _, f := range a.Funcs {
		a.Poll()
		s.connect(f)
	}
	s.propagate()
	// What is only ever null needs a space as well.
	for n := memoryNode; int(n) < len(s.places); n++ {
		if s.places[n] == 0 {
			s.places[n] = inGlobal
		}
	}
	s.propagate()
	for _, p := range s.places[memoryNode:] {
		s.constantsAreGlobal = s.constantsAreGlobal || p&inConstant != 0 && p != inConstant
	}
	for _, n := range s.needsWritable {
		s.constantsAreGlobal = s.constantsAreGlobal || s.places[n]&inConstant != 0
	}
	return s
}

func (s *inference) add(p places) node {
	s.places, s.edges = append(s.places, p), append(s.edges, nil)
	return node(len(s.places) - 1)
}

func (s *inference) flow(from, to node) {
	if to >= memoryNode {
		s.edges[from] = append(s.edges[from], to)
	} else if to != inConstant.node() {
		s.needsWritable = append(s.needsWritable, from)
	} else {
		s.constantsAreGlobal = true // a kernel that takes a constant buffer is called
	}
}

// propagate looks at a node once, and again each time that it gains a place.
func (s *inference) propagate() {
	pending := make([]node, len(s.places))
	for n := range pending {
		pending[n] = node(n)
	}
	for len(pending) > 0 {
		from := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, to := range s.edges[from] {
			if s.places[from]&^s.places[to] != 0 {
				s.places[to], pending = s.places[to]|s.places[from], append(pending, to)
			}
		}
	}
}

// spaceOf is the answer.
func (s *inference) spaceOf(n node) uint32 {
	p := s.places[n]
	if s.constantsAreGlobal && p&inConstant != 0 {
		p = p&^inConstant | inGlobal
	}
	switch {
	case p == 0:
		return target.Global
	case p&(p-1) != 0:
		return target.Generic
	}
	return uint32(bits.TrailingZeros8(uint8(p)))
}

// placeOf is where a global lies. A function's address stays in space 0.
func (s *inference) placeOf(g *ir.Global) places {
	switch t := s.Const(g.Value).Type; {
	case g.Func != nil:
		return inPrivate
	case !s.isInferred(t):
		return 1 << fixedSpace(s.Space(t)) & anywhere
	case g.Constant && g.Init != 0 && !g.ExternallyInitialized:
		return inConstant
	}
	return inGlobal
}

// store notes the addresses in an initializer.
func (s *inference) store(v ir.Value) {
	if !v.IsConst() || s.Const(v).Holds&ir.HoldsGlobal == 0 || s.stored[v] {
		return
	}
	s.stored[v] = true
	if g := s.GlobalOf(v); g != nil && g.Alias {
		s.store(g.Init)
	} else if g != nil {
		s.places[memoryNode] |= s.placeOf(g)
	}
	for _, elem := range s.Const(v).Elems {
		s.store(elem)
	}
}

// isPrintf reports whether f takes its strings wherever they are.
func isPrintf(f *ir.Func) bool { return !f.Defined && (f.Name == "printf" || f.Name == printfName) }

// head makes the nodes of a function's parameters and result.
func (s *inference) head(f *ir.Func) {
	nodes := make([]node, len(f.Insts))
	s.nodes[f.Index] = nodes
	isOpen := !f.Defined || !f.Linkage.IsLocal() || s.facts[f].addressed
	isShared := !f.Kernel && !f.Linkage.IsLocal() && !isPrintf(f)
	nodeFor := func(t ir.Type, attrs *ir.Attrs) node {
		if isShared && s.Info(t).Traits&ir.HasPointer != 0 {
			s.places[memoryNode] |= anywhere // another module may store any pointer there
		}
		switch {
		case !s.isInferred(t):
			return noNode
		case !s.IsPointer(t):
			return memoryNode
		case attrs.Has(ir.ByVal) || f.Kernel && attrs.Has(ir.ByRef):
			return inPrivate.node()
		case f.Kernel && s.Space(t) == constantSpace:
			return inConstant.node()
		case f.Kernel:
			return inGlobal.node()
		case isOpen:
			return anywhere.node()
		}
		return s.add(0)
	}
	nodes[0] = nodeFor(f.Result, &f.ResultAttrs)
	for i, param := range f.Params {
		nodes[param] = nodeFor(f.Insts[param].Type, &f.ParamAttrs[i])
	}
	if f.Variadic && f.Defined {
		s.places[memoryNode] |= anywhere // a va_list points to the stack
	}
}

func (s *inference) connect(f *ir.Func) {
	nodes := s.nodes[f.Index]
	for v, in := range f.All {
		if s.isInferred(in.Type) || in.Op == ir.ICmp && s.isInferred(s.TypeIn(f, f.Args(in)[0])) {
			nodes[v] = s.nodeOfResult(f, in)
		}
	}
	for v, in := range f.All {
		for i, arg := range f.Args(in) {
			if !s.IsPointer(s.typeOfOperand(f, arg)) {
				continue
			}
			from := s.nodeOf(f, arg)
			if to := s.sink(f, v, i); to != noNode {
				s.flow(from, to)
			} else if mustBeWritable(in, i) {
				s.needsWritable = append(s.needsWritable, from)
			}
		}
	}
}

func (a *adapter) typeOfOperand(f *ir.Func, v ir.Value) ir.Type {
	if v.IsLocal() || v.IsConst() {
		return a.TypeIn(f, v)
	}
	return ir.Void
}

// mustBeWritable reports whether SPIR-V takes no pointer to a constant for an operand.
func mustBeWritable(in *ir.Inst, operand int) bool {
	switch in.Op {
	case ir.Store, ir.AddrSpaceCast:
		return true
	case ir.CallIntrinsic:
		return in.Intrinsic().OnMemory() && (operand == 0 || !in.Is(ir.MemCpy) && !in.Is(ir.MemMove))
	}
	return in.Order != ir.NotAtomic
}

// knownCallee is the function that a call names, if it is listed and called as what it is.
func (a *adapter) knownCallee(f *ir.Func, in *ir.Inst) *ir.Func {
	if callee := a.FuncOf(f.Args(in)[0]); callee != nil && callee.Index >= 0 && callee.Type == in.Elem() {
		return callee
	}
	return nil
}

// nodeOfResult is also that of a comparison's two operands.
func (s *inference) nodeOfResult(f *ir.Func, in *ir.Inst) node {
	args := f.Args(in)
	switch {
	case s.Lanes(in.Type) > 0:
		return memoryNode
	case in.Op == ir.Alloca || in.Is(ir.StackSave):
		return inPrivate.node()
	case in.Op == ir.Call && s.knownCallee(f, in) != nil:
		return s.nodes[s.knownCallee(f, in).Index][0]
	case in.Op == ir.Call:
		return anywhere.node()
	case in.Op == ir.CallIntrinsic && len(args) > 0 && s.typeOfOperand(f, args[0]) == in.Type:
		return s.add(0)
	}
	switch in.Op {
	case ir.Phi, ir.Select, ir.Freeze, ir.Bitcast, ir.GEP, ir.AddrSpaceCast, ir.ICmp:
		return s.add(0)
	}
	return memoryNode
}

// nodeOf takes an operand that is a pointer. Null has none.
func (s *inference) nodeOf(f *ir.Func, v ir.Value) node {
	switch t := s.TypeIn(f, v); {
	case s.GlobalOf(v) != nil:
		return s.placeOf(s.GlobalOf(v)).node()
	case v.IsConst():
		return noNode
	case !s.isInferred(t):
		return (1 << fixedSpace(s.Space(t)) & anywhere).node()
	}
	return s.nodes[f.Index][v]
}

// sink is the node whose type a pointer must have as operand i of v, or none if it can stay as it is.
func (s *inference) sink(f *ir.Func, v ir.Value, i int) node {
	in, own := &f.Insts[v], s.nodes[f.Index][v]
	if in.Op != ir.AddrSpaceCast && !s.isInferred(s.TypeIn(f, f.Args(in)[i])) {
		return noNode
	}
	switch {
	case in.Op == ir.Ret:
		return s.nodes[f.Index][0]
	case in.Op == ir.Call:
		return s.sinkOfArgument(f, v, i-1)
	case in.Is(ir.StackRestore):
		return inPrivate.node()
	case in.Op == ir.CallIntrinsic && i == 0:
		return own
	case isKept(in, i) || in.Op == ir.PtrToInt || in.Op == ir.InsertElement:
		return memoryNode
	case in.Op.Computes():
		return own
	}
	return noNode
}

// isKept reports whether an instruction puts its operand into memory or an aggregate.
func isKept(in *ir.Inst, operand int) bool {
	switch in.Op {
	case ir.Store:
		return operand == 0
	case ir.CmpXchg, ir.AtomicRMW, ir.InsertValue:
		return operand > 0
	}
	return in.Op == ir.Construct
}

func (s *inference) sinkOfArgument(f *ir.Func, call ir.Value, i int) node {
	in := &f.Insts[call]
	callee := s.knownCallee(f, in)
	switch {
	case i < 0 || callee != nil && isPrintf(callee) || s.passedByValue(f, call, i) != 0:
		return noNode
	case i >= len(s.Info(in.Elem()).Fields):
		return memoryNode
	case callee != nil:
		return s.nodes[callee.Index][callee.Params[i]]
	}
	return anywhere.node()
}

// passedByValue is the type of which a call copies argument i, or zero.
func (a *adapter) passedByValue(f *ir.Func, call ir.Value, i int) ir.Type {
	if attrs := a.CallSiteOf(f, call).ParamAttrs; i < len(attrs) && attrs[i].Has(ir.ByVal) {
		return attrs[i].Pointee
	}
	return 0
}
