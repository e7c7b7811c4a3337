package pipeline

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// Timings sums the time of each pass over all workers, and over all compiles that share it.
type Timings struct {
	mu     sync.Mutex
	passes []timing
}

type timing struct {
	pass string
	time time.Duration
}

// start and add do nothing without Timings.
func (t *Timings) start() (now time.Time) {
	if t != nil {
		now = time.Now()
	}
	return now
}

func (t *Timings) add(pass string, start time.Time) {
	if t == nil || pass == "" {
		return
	}
	elapsed := time.Since(start)
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.IndexFunc(t.passes, func(known timing) bool { return known.pass == pass }); at >= 0 {
		t.passes[at].time += elapsed
	} else {
		t.passes = append(t.passes, timing{pass, elapsed})
	}
}

// Print writes a table of the passes in the order that they ran.
func (t *Timings) Print(w io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	total := timing{pass: "total, over all workers"}
	for _, p := range t.passes {
		total.time += p.time
	}
	for _, p := range append(slices.Clip(t.passes), total) {
		fmt.Fprintf(w, "%10.3f ms %5.1f%%  %s\n", p.time.Seconds()*1000, 100*float64(p.time)/float64(max(total.time, 1)), p.pass)
	}
}
