package debuginfo

import (
	"sync"
	"sync/atomic"
)

// idTable is a table of ids that all Writers share. It grows while it is in use.
type idTable struct {
	growing sync.Mutex
	pages   atomic.Pointer[[]*page]
}

const pageSize = 1024

type page [pageSize]atomic.Uint32

func (t *idTable) at(index int) *atomic.Uint32 {
	number := uint(index) / pageSize
	pages := t.pages.Load()
	if pages == nil || number >= uint(len(*pages)) {
		pages = t.reach(number)
	}
	return &(*pages)[number][uint(index)%pageSize]
}

func (t *idTable) reach(number uint) *[]*page {
	t.growing.Lock()
	defer t.growing.Unlock()
	var pages []*page
	if known := t.pages.Load(); known != nil {
		pages = *known
	}
	// Readers of the old list never look past its length, so its array can be shared.
	for uint(len(pages)) <= number {
		pages = append(pages, new(page))
	}
	t.pages.Store(&pages)
	return &pages
}
