package pointee

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// maxDepth caps pointers to pointers, so that no type is recursive.
const maxDepth = 3

// Summarizer sums up functions on one goroutine.
type Summarizer struct {
	*ir.Interner
	f        *ir.Func
	of       []pointee // by value
	unknowns []node
	// offsets pairs the node of a pointer with that of the same pointer plus some bytes.
	offsets [][2]nodeID
	callees []*ir.Func
	made    Summary
}

// Reset forgets the module, and keeps the Interner and the tables' memory.
func (s *Summarizer) Reset() {
	*s = Summarizer{Interner: s.Interner, of: s.of, unknowns: s.unknowns, offsets: s.offsets, made: Summary{types: s.made.types, open: s.made.open}}
}

// Summarize takes a legal function or declaration, and types the pointers that need no solving.
func (s *Summarizer) Summarize(f *ir.Func) Summary {
	s.survey(f)
	return s.made.Keep()
}

func (s *Summarizer) survey(f *ir.Func) {
	s.f, s.of, s.offsets, s.callees = f, ir.Zeroed(s.of, len(f.Insts)), s.offsets[:0], s.callees[:0]
	s.unknowns = ir.Zeroed(s.unknowns, int(firstParam)+len(f.Params))
	s.made = Summary{s.made.types, s.made.edges[:0], s.made.open[:0], s.made.phis[:0]}
	s.head()
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			if in := &f.Insts[v]; !in.Op.IsBinary() && !in.Op.IsDebug() {
				s.instruction(v, in, f.Args(in))
			}
		}
	}
	for _, phi := range s.made.phis {
		for args := f.Operands(phi); len(args) > 0; args = args[2:] {
			s.link(nil, s.of[phi].node, args[0])
		}
	}
	for _, pair := range slices.Backward(s.offsets) {
		if t := s.resolve(pointee{node: pair[1]}, 0); t != 0 {
			s.note(pointee{node: pair[0]}, pointee{t: t}, derived)
		}
	}
	s.finish()
}

func (s *Summarizer) finish() {
	types := ir.Zeroed(s.made.types, len(s.unknowns))
	for n := range types {
		types[n] = s.resolve(pointee{node: nodeID(n)}, 0)
	}
	// An edge between two settled pointees tells Solve nothing.
	edges := slices.DeleteFunc(s.made.edges, func(e edge) bool {
		return e.callee == nil && types[e.node] != 0 && (e.other.t != 0 || types[e.other.node] != 0)
	})
	for i := range edges {
		if t := s.resolve(edges[i].other, 0); t != 0 {
			edges[i].other = pointee{t: t}
		}
	}
	s.made.types, s.made.edges = types, edges
}

// resolve is the type that the evidence gives p, or zero.
func (s *Summarizer) resolve(p pointee, depth int) ir.Type {
	switch {
	case p.node == 0 || depth > maxDepth:
		return p.t
	case p.t == 0:
		return s.resolve(s.unknowns[p.node].evidence, depth)
	}
	return s.PointerTo(s.Space(p.t), s.resolve(pointee{node: p.node}, depth+1))
}

func (s *Summarizer) head() {
	f := s.f
	if s.followName() {
		return
	}
	if f.ResultAttrs.Pointee != 0 {
		s.note(pointee{node: resultNode}, pointee{t: f.ResultAttrs.Pointee}, defined)
	}
	baseTypes := s.Node(f.Attached.Find("kernel_arg_base_type"))
	for i, param := range f.Params {
		if !s.IsPointer(f.Insts[param].Type) {
			continue
		}
		s.of[param] = pointee{node: firstParam + nodeID(i)}
		if t := cmp.Or(f.ParamAttrs[i].Pointee, s.pointeeNamed(s.Text(baseTypes.At(i)))); t != 0 {
			s.note(s.of[param], pointee{t: t}, defined)
		}
	}
}

// pointeeNamed reads a kernel's argument type, such as "uint*" or "float __attribute__((ext_vector_type(4)))*".
func (s *Summarizer) pointeeNamed(name string) ir.Type {
	name, isPointer := strings.CutSuffix(name, "*")
	if !isPointer {
		return 0
	}
	scalar, lanes, _ := strings.Cut(name, " __attribute__((ext_vector_type(")
	t, _ := abi.TypeNamed(s.Interner, scalar+strings.TrimRight(lanes, ")"))
	if s.Info(t).Traits&(ir.HasBool|ir.HasBFloat|ir.Unnatural) != 0 {
		return 0
	}
	return t
}

func (s *Summarizer) instruction(v ir.Value, in *ir.Inst, args []ir.Value) {
	var result pointee
	isPointer := s.IsPointer(in.Type)
	switch in.Op {
	case ir.Alloca:
		result.t = in.Elem()
		if s.IsPointer(result.t) {
			result.node = s.addUnknown()
		}
	case ir.GEP:
		result = s.gep(in, args)
	case ir.Load:
		address := s.operandPointee(args[0])
		if isPointer && address.t != 0 && address.node != 0 {
			result.node = address.node
		} else if isPointer {
			result.node = s.addUnknown()
		}
		s.note(address, pointee{in.Type, result.node}, used)
	case ir.Store:
		s.store(args[0], s.operandPointee(args[1]))
	case ir.AtomicRMW, ir.CmpXchg:
		s.note(s.operandPointee(args[0]), pointee{t: s.TypeIn(s.f, args[1])}, used)
	case ir.Ret:
		if len(args) > 0 {
			s.link(nil, resultNode, args[0])
		}
	case ir.Call:
		result = s.call(isPointer, args)
	case ir.Bitcast, ir.AddrSpaceCast, ir.Freeze:
		result = s.operandPointee(args[0])
	case ir.SPIRV:
		if in.SPIRV() == spirv.OpGenericCastToPtrExplicit {
			result = s.operandPointee(args[0])
		}
	case ir.Phi, ir.Select, ir.IntToPtr:
		if !isPointer {
			return
		}
		result.node = s.addUnknown()
		if in.Op == ir.Phi {
			s.made.phis = append(s.made.phis, v)
		} else if in.Op == ir.Select {
			s.link(nil, result.node, args[1])
			s.link(nil, result.node, args[2])
		}
	}
	if !isPointer {
		return
	}
	s.of[v] = result
	if result.node != 0 {
		s.made.open = grow.Append(s.made.open, openValue{v, result})
	} else {
		in.Type = s.PointerTo(s.Space(in.Type), result.t)
	}
}

func (s *Summarizer) gep(in *ir.Inst, args []ir.Value) pointee {
	base := s.operandPointee(args[0])
	if s.Stride(in, args) == 0 {
		s.note(base, pointee{t: in.Elem()}, used)
		return pointee{t: s.Indexed(in.Elem(), args[min(2, len(args)):])}
	}
	result := s.addUnknown()
	switch {
	case in.Elem() == ir.I8 && !args[1].IsConst():
		s.note(base, pointee{t: ir.I8}, derived)
	case base.t == 0 && base.node != 0:
		s.offsets = grow.Append(s.offsets, [2]nodeID{base.node, result})
	}
	return pointee{node: result}
}

func (s *Summarizer) store(value ir.Value, address pointee) {
	stored := pointee{t: s.TypeIn(s.f, value)}
	if s.IsPointer(stored.t) {
		if address.t != 0 && address.node != 0 {
			s.link(nil, address.node, value)
		}
		if inner := s.operandPointee(value); inner.t == 0 {
			stored.node = inner.node
		} else {
			stored.t = s.Pointer(s.Space(stored.t))
		}
	}
	s.note(address, stored, used)
}

func (s *Summarizer) call(givesPointer bool, args []ir.Value) (result pointee) {
	callee := s.FuncOf(args[0])
	if callee == nil {
		return result
	}
	s.callees = append(s.callees, callee)
	for i, arg := range args[1:] {
		s.link(callee, firstParam+nodeID(i), arg)
	}
	if givesPointer {
		result.node = s.addUnknown()
		s.made.edges = append(s.made.edges, edge{callee, resultNode, result})
	}
	return result
}

func (s *Summarizer) addUnknown() nodeID {
	s.unknowns = grow.Append(s.unknowns, node{})
	return nodeID(len(s.unknowns) - 1)
}

// operandPointee is zero for an operand that is no pointer, or that says nothing.
func (s *Summarizer) operandPointee(v ir.Value) pointee {
	if v.IsLocal() {
		return s.of[v]
	}
	if g := s.GlobalOf(v); g != nil && g.Func == nil {
		return pointee{t: g.Type}
	}
	return pointee{}
}

func (s *Summarizer) link(callee *ir.Func, n nodeID, v ir.Value) {
	if other := s.operandPointee(v); other != (pointee{}) {
		s.made.edges = grow.Append(s.made.edges, edge{callee, n, other})
	}
}

// note adds evidence for p, if that is a node. Among uses the largest type wins, as it holds the
// others; among derived evidence the majority, as each of the others costs a cast.
func (s *Summarizer) note(p, evidence pointee, r rank) {
	if p.node == 0 || p.t != 0 {
		return
	}
	switch n := &s.unknowns[p.node]; {
	case r < n.rank:
	case r > n.rank || r == derived && n.votes == 0:
		*n = node{evidence, r, 1}
	case evidence.t == n.evidence.t:
		n.votes++
	case r == derived:
		n.votes--
	case s.CompareTypes(evidence.t, n.evidence.t) > 0:
		n.evidence = evidence
	}
}
