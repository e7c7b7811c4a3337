package logical

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv/internal/base/unionfind"
	"github.com/llspv/llspv/internal/ir"
)

// set is a rising list of tags. It is never changed, so that many values can share one.
type set []uint32

func (r *root) set() set { return set{r.tag} }

func (s set) has(tag uint32) bool {
	_, found := slices.BinarySearch(s, tag)
	return found
}

// sorted makes a set of any list of tags, in place.
func sorted(tags []uint32) set {
	slices.Sort(tags)
	return slices.Compact(tags)
}

// fact is what the pointers and handles in a value, or in a root's memory, can be.
type fact struct {
	objects, handles set
	at               offset
}

// While facts are being solved, a set names at most fewRoots of one family: the variables, or the resources of
// one type. More than that become a group, and the set has one of its tags with the bit grouped.
// So a fact can change only a few times, and the solution takes linear time.
const fewRoots, grouped = 8, 1 << 31

// node is a value or a memory in the graph along which references move.
type node struct {
	fact
	t     ir.Type // void for a memory
	edges []edge
	// linked has the objects whose memories its loads and stores have edges for.
	linked set
	queued bool
}

type edge struct {
	to *node
	by way
	// at is the offset that moved and entered add.
	at offset
	// counter gives the counter of a buffer.
	counter func(buffer *root) set
}

// way is what happens to a reference along an edge.
type way uint8

const (
	copied   way = iota
	computed     // arithmetic leaves any offset
	moved        // by a GEP
	entered      // from a handle to a pointer into its resource
	counted      // from a buffer's handle to its counter's
	loads        // the node at the edge's end gets what the pointer's memory holds
	stores       // and here it gives that
)

// solver finds the least facts that hold along all edges.
type solver struct {
	nodes, queue []*node
	groups       unionfind.Sets[uint32]
	// outside is all memory that other shaders and the host see. One buffer can be behind any two bindings.
	outside *node
	// address stands for every device address. Its fact never changes, and only pointers inherit it.
	address   *node
	constants map[ir.Value]*node
}

func (m *module) newNode(t ir.Type) *node {
	m.nodes = append(m.nodes, &node{t: t})
	return m.nodes[len(m.nodes)-1]
}

// memory is the node of what a root holds.
func (m *module) memory(tag uint32) *node {
	r := m.roots[tag&^grouped]
	switch {
	case r.stored != nil:
	case r.handle != 0 || r.layout().isExplicit() || r == m.device:
		r.stored = m.outside
	default:
		r.stored = m.newNode(ir.Void)
		for _, held := range r.parts() {
			if held.global != nil && held.global.Init != 0 {
				m.copyInto(r.stored, m.nodeOf(held.global.Init))
			}
		}
	}
	return r.stored
}

// connect adds an edge. Either end is nil if it can hold no reference.
func (m *module) connect(from *node, e edge) {
	if from == nil || e.to == nil {
		return
	}
	if e.by != loads && e.by != stores && (e.to == m.address || from == m.address && !m.IsPointer(e.to.t)) {
		return
	}
	from.edges = append(from.edges, e)
	if e.by != loads && e.by != stores {
		m.follow(from, e)
	}
}

func (m *module) copyInto(to, from *node) { m.connect(from, edge{to: to}) }

func (m *module) follow(from *node, e edge) {
	f := from.fact
	switch e.by {
	case computed:
		f.at = offset{stride: 1}
	case moved:
		f = fact{objects: f.objects, at: m.sum(f.at, e.at)}
	case entered:
		f = fact{objects: f.handles, at: e.at}
	case counted:
		if len(f.handles) == 0 || len(e.to.handles) > 0 {
			return
		}
		f = fact{handles: e.counter(m.roots[f.handles[0]&^grouped])}
	}
	m.learn(e.to, f)
}

// learn adds to a node's fact, but nothing that a value of its type cannot be.
func (m *module) learn(n *node, more fact) {
	switch m.Kind(n.t) {
	case ir.KindPointer:
		more.handles = nil
	case ir.KindTarget:
		other := func(tag uint32) bool { return m.family(tag) != n.t }
		more.objects = nil
		if slices.ContainsFunc(more.handles, other) {
			more.handles = slices.DeleteFunc(slices.Clone(more.handles), other)
		}
	}
	before := n.fact
	if len(more.objects) > 0 {
		if len(n.objects) == 0 {
			n.at = more.at
		}
		n.at = either(n.at, more.at)
	}
	var joins [][2]uint32
	n.objects, n.handles = m.union(n.objects, more.objects, &joins), m.union(n.handles, more.handles, &joins)
	if !n.queued && (n.at != before.at || !slices.Equal(n.objects, before.objects) || !slices.Equal(n.handles, before.handles)) {
		n.queued, m.queue = true, append(m.queue, n)
	}
	for _, pair := range joins {
		m.copyInto(m.memory(pair[0]), m.memory(pair[1]))
		m.copyInto(m.memory(pair[1]), m.memory(pair[0]))
	}
}

func (m *module) family(tag uint32) ir.Type { return m.roots[tag&^grouped].handle }

// union groups the families that have too many tags, and lists the pairs whose memories must become one.
func (m *module) union(s, other set, joins *[][2]uint32) set {
	switch {
	case !slices.ContainsFunc(other, func(tag uint32) bool { return !s.has(tag) }):
		return s
	case len(s) == 0:
		return other // so a call that makes a handle has just the resources that it names
	}
	both := sorted(slices.Concat(s, other))
	if len(both) <= fewRoots && both[len(both)-1] < grouped {
		return both
	}
	m.Charge(m.Pos, uint64(len(both)/16))
	counts, heads := map[ir.Type]int{}, map[ir.Type]uint32{}
	// A group that s has keeps its tag, so that s does not change when only the group grows.
	for _, tag := range slices.Concat(both, s) {
		if tag >= grouped {
			heads[m.family(tag)] = tag
		}
	}
	for _, tag := range both {
		family := m.family(tag)
		counts[family]++
		if counts[family] > fewRoots && heads[family] == 0 {
			heads[family] = tag | grouped
		}
	}
	for i, tag := range both {
		if head := heads[m.family(tag)]; head != 0 {
			if first, second := m.groupOf(head), m.groupOf(tag); first != second {
				m.groups.Merge(first, second)
				*joins = append(*joins, [2]uint32{first, second})
			}
			both[i] = head
		}
	}
	return sorted(both)
}

func (m *module) groupOf(tag uint32) uint32 {
	for len(m.groups) < len(m.roots) {
		m.groups.Add()
	}
	return m.groups.Find(tag &^ grouped)
}

func (m *module) solve() {
	for ; len(m.queue) > 0; m.queue = m.queue[1:] {
		m.Poll()
		n := m.queue[0]
		objects, linked := n.objects, n.linked
		n.queued, n.linked = false, objects
		for _, e := range n.edges {
			if e.by != loads && e.by != stores {
				m.follow(n, e)
				continue
			}
			for _, tag := range objects {
				switch {
				case linked.has(tag):
				case e.by == loads:
					m.copyInto(e.to, m.memory(tag))
				default:
					m.copyInto(m.memory(tag), e.to)
				}
			}
		}
	}
}

// members lists the tags of each group by its head.
func (m *module) members() map[uint32]set {
	members := map[uint32]set{}
	for tag := range uint32(len(m.groups)) {
		members[m.groupOf(tag)] = append(members[m.groupOf(tag)], tag)
	}
	return members
}

// spellOutGroups leaves only plain tags in the facts. Equal sets share their memory.
func (m *module) spellOutGroups() {
	if len(m.groups) == 0 {
		return
	}
	members, known := m.members(), map[string]set{}
	plain := func(s set) set {
		if len(s) == 0 || s[len(s)-1] < grouped {
			return s
		}
		s = slices.Clone(s)
		for i, tag := range s {
			if tag >= grouped {
				s[i] = m.groupOf(tag) | grouped
			}
		}
		key := fmt.Sprint(s)
		if known[key] == nil {
			var all []uint32
			for _, tag := range s {
				if tag >= grouped {
					all = append(all, members[tag&^grouped]...)
				} else {
					all = append(all, tag)
				}
			}
			m.Charge(m.Pos, uint64(len(all)/4))
			known[key] = sorted(all)
		}
		return known[key]
	}
	for _, n := range m.nodes {
		n.objects, n.handles = plain(n.objects), plain(n.handles)
	}
}

// traits are what a place needs for the sake of any of its roots.
type traits struct {
	// texelLanes is the most coordinates that an image has, and descriptors the length of the longest array, less one.
	texelLanes  int
	descriptors uint32
}

func (m *module) traitsOf(s set) (all traits) {
	if len(s) > fewRoots {
		if known, ok := m.traits[&s[0]]; ok {
			return known
		}
		defer func() { m.traits[&s[0]] = all }()
	}
	for _, tag := range s {
		r := m.roots[tag]
		if r.image != nil {
			all.texelLanes = max(all.texelLanes, texelLanes(r.image))
		}
		if r.binding != nil {
			all.descriptors = max(all.descriptors, r.binding.count-1)
		}
	}
	return all
}
