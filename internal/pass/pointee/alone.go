package pointee

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// SummarizeAlone is Summarize for a definition, while other goroutines work on the others. It signs f if the function's
// own evidence types its result and parameters, since no caller can change them then. If all that f calls is signed too,
// it gives the summary the answer that Solve would give, and reports that it is solved.
// A solved summary is good until the next call; Keep makes it last.
func (s *Summarizer) SummarizeAlone(f *ir.Func) (_ Summary, solved bool) {
	s.survey(f)
	if !s.typesSignature() {
		return s.made.Keep(), false
	}
	s.made.typeSignature(s.Interner, f)
	f.Sign()
	if slices.ContainsFunc(s.callees, func(callee *ir.Func) bool { return !callee.IsSigned() }) {
		return s.made.Keep(), false
	}
	s.solveAlone()
	return s.made, true
}

func (s *Summarizer) typesSignature() bool {
	for i, param := range s.f.Params {
		if s.IsPointer(s.f.Insts[param].Type) && s.made.types[firstParam+nodeID(i)] == 0 {
			return false
		}
	}
	return !s.IsPointer(s.f.Result) || s.made.types[resultNode] != 0
}

func (s *Summarizer) solveAlone() {
	types := s.made.types
	if len(s.made.edges) == 0 {
		return
	}
	sets := newSets(s.Module, len(types))
	for _, e := range s.made.edges {
		var own ir.Type
		switch {
		case e.callee == nil:
			own = types[e.node]
		case e.node == resultNode:
			own = s.Pointee(e.callee.Result)
		default:
			own = s.Pointee(e.callee.ParamTypes()[e.node-firstParam])
		}
		sets.agree(int32(e.node), own, int32(e.other.node), s.made.typeOf(e.other))
	}
	sets.answer(types, 0)
	s.made.edges = s.made.edges[:0]
}
