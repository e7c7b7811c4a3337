package ir

import "sync/atomic"

const chunkBits = 6

// pool is a list that one goroutine at a time appends to while others read it. Entries never move.
type pool[T any] struct {
	chunks atomic.Pointer[[]*[1 << chunkBits]T]
	count  uint32
}

func (p *pool[T]) at(i uint32) *T { return &(*p.chunks.Load())[i>>chunkBits][i&(1<<chunkBits-1)] }

// reserve adds n zero entries and returns the index of the first.
func (p *pool[T]) reserve(n uint32) uint32 {
	first := p.count
	p.count += n
	var chunks []*[1 << chunkBits]T
	if current := p.chunks.Load(); current != nil {
		chunks = *current
	}
	if uint32(len(chunks))<<chunkBits < p.count {
		// Readers of the old directory never look past its length, so its array can be shared.
		grown := chunks
		for uint32(len(grown))<<chunkBits < p.count {
			grown = append(grown, new([1 << chunkBits]T))
		}
		p.chunks.Store(&grown)
	}
	return first
}

func (p *pool[T]) add(entry T) uint32 {
	i := p.reserve(1)
	*p.at(i) = entry
	return i
}
