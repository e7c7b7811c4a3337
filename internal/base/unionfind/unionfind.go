// Package unionfind keeps disjoint sets of small numbers.
package unionfind

// Sets holds each number's parent. A root is its own.
type Sets[N ~int32 | ~uint32] []N

// New puts each number below count into a set of its own.
func New[N ~int32 | ~uint32](count int) Sets[N] {
	s := make(Sets[N], count)
	for i := range s {
		s[i] = N(i)
	}
	return s
}

// Add makes a set of the next number.
func (s *Sets[N]) Add() N {
	n := N(len(*s))
	*s = append(*s, n)
	return n
}

// Find is the root of n's set. It halves the path there.
func (s Sets[N]) Find(n N) N {
	for ; s[n] != n; n = s[n] {
		if above := s[s[n]]; above != s[n] {
			s[n] = above
		}
	}
	return n
}

// Flatten makes Find write nothing, until the next Merge.
func (s Sets[N]) Flatten() {
	for n := range s {
		s[n] = s.Find(N(n))
	}
}

// Merge joins two sets, given by their roots. The first stays the root.
func (s Sets[N]) Merge(root, other N) { s[other] = root }
