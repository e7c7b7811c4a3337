package ir

// NodeSpan is a run of the nodes that the text numbers, and one of the others.
type NodeSpan struct {
	m                          *Module
	firstNumbered, endNumbered int
	firstMade, endMade         int
}

// StartNodes gives an empty span, which the nodes of the next input will follow.
func (x *Interner) StartNodes() NodeSpan {
	x.freeNodes = nodeRange{}
	numbered, made := len(x.metadata.numbered), int(x.metadata.made.count)
	return NodeSpan{x.Module, numbered, numbered, made, made}
}

// Numbered is the handle of what the span's input calls !n.
func (s *NodeSpan) Numbered(n uint32) Meta { return metaNumbered | Meta(s.firstNumbered) + Meta(n) + 1 }

// Number undoes Numbered.
func (s *NodeSpan) Number(ref Meta) int { return int(ref) - 1 - s.firstNumbered }

func (s *NodeSpan) HasNumbered(ref Meta) bool { return int(ref) <= s.endNumbered }

// End installs the nodes that the input numbers, and takes into the span all that were made since its start.
func (s *NodeSpan) End(numbered []Node) {
	all := &s.m.metadata
	if len(all.numbered) == 0 {
		all.numbered = numbered
	} else {
		all.numbered = append(all.numbered, numbered...)
	}
	s.endNumbered, s.endMade = len(all.numbered), int(all.made.count)
}

// Count and Index number the span's nodes densely, for side tables.
func (s *NodeSpan) Count() int { return s.endNumbered - s.firstNumbered + s.endMade - s.firstMade }

func (s *NodeSpan) Index(ref Meta) int {
	if ref.IsNumbered() {
		return s.Number(ref)
	}
	return s.endNumbered - s.firstNumbered + int(ref&^metaTagMask) - s.firstMade
}

// All yields the span's nodes, in no order that may reach the output.
func (s *NodeSpan) All(yield func(Meta, *Node) bool) {
	numbered := s.endNumbered - s.firstNumbered
	for i := range s.Count() {
		ref := s.Numbered(uint32(i))
		if i >= numbered {
			ref = metaMade | Meta(s.firstMade+i-numbered)
		}
		if n := s.m.Node(ref); n.Kind != 0 && !yield(ref, n) {
			return
		}
	}
}

// Room is the largest number that the span's input may give a node.
func (s *NodeSpan) Room() uint64 { return uint64(max(0, MaxMetaNumber-s.firstNumbered)) }
