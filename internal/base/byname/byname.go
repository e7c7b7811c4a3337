// Package byname finds the entries of a static table by name. Its index is made at the first need, and in
// less time than a map, since a process may ask only once.
package byname

import (
	"iter"
	"sync"
)

// Index leads from names to places in a table. The zero value is ready.
type Index struct {
	made  sync.Once
	first [256]uint16 // by hash: a link, plus one
	links []link
}

type link struct{ place, next uint16 }

func hash(name string) uint8 {
	if name == "" {
		return 0
	}
	return uint8(len(name))*29 + name[len(name)/2]*7 + name[len(name)-1]
}

// Find returns the lowest place that has the name, or -1. The table must always yield the same names, by rising place.
func (x *Index) Find(name string, table iter.Seq2[int, string], has func(place int) bool) int {
	x.made.Do(func() {
		count := 0
		for range table {
			count++
		}
		x.links = make([]link, 0, count)
		for place, known := range table {
			first := &x.first[hash(known)]
			x.links = append(x.links, link{uint16(place), *first})
			*first = uint16(len(x.links))
		}
	})
	found := -1
	for at := x.first[hash(name)]; at != 0; at = x.links[at-1].next {
		if place := int(x.links[at-1].place); has(place) {
			found = place
		}
	}
	return found
}
