package debuginfo

import (
	"sync"
	"sync/atomic"
)

// reservations holds, by ir.Module.NodeIndex, the ids of the nodes that functions name. It grows while it is
// in use, as some bodies are still read when others are written.
type reservations struct {
	growing sync.Mutex
	pages   atomic.Pointer[[]*page]
}

const pageSize = 1024

type page [pageSize]atomic.Uint32

func (r *reservations) at(index int) *atomic.Uint32 {
	number := uint(index) / pageSize
	pages := r.pages.Load()
	if pages == nil || number >= uint(len(*pages)) {
		pages = r.reach(number)
	}
	return &(*pages)[number][uint(index)%pageSize]
}

func (r *reservations) reach(number uint) *[]*page {
	r.growing.Lock()
	defer r.growing.Unlock()
	var pages []*page
	if known := r.pages.Load(); known != nil {
		pages = *known
	}
	// Readers of the old list never look past its length, so its array can be shared.
	for uint(len(pages)) <= number {
		pages = append(pages, new(page))
	}
	r.pages.Store(&pages)
	return &pages
}
