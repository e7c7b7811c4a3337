package logical

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// piece is a value among the bytes of a memcpy, a memmove or a memset.
type piece struct {
	offset int64
	t      ir.Type
}

func (p piece) accesses(in *ir.Inst) (to, from access) {
	volatile := in.Flags&ir.Volatile != 0
	to = access{t: p.t, writes: true, Access: ir.Access{Align: in.Align.At(uint64(p.offset)), Volatile: volatile}}
	from = access{t: p.t, reads: true, Access: ir.Access{Align: in.SourceAlign().At(uint64(p.offset)), Volatile: volatile}}
	return to, from
}

// pieces cuts the bytes along the members of a root that is touched, and into words where that has none.
func (m *module) pieces(in *ir.Inst, args []ir.Value) (all []piece) {
	guide := m.guide(args[0])
	if isCopy(in) {
		if other := m.guide(args[1]); other.shape.widths > guide.shape.widths {
			guide = other
		}
	}
	size, _ := m.Signed(args[2])
	for at := int64(0); at < size; {
		t := m.memberAt(guide.after(at), size-at)
		if t == 0 {
			unit := lowestBit(at, 4)
			for unit > size-at {
				unit /= 2
			}
			t = m.IntType(uint32(8 * unit))
		}
		all, at = append(all, piece{at, t}), at+int64(m.StoreSize(t))
	}
	return all
}

// guide is a cursor into the declared type of one of a pointer's roots, unless that is no more than bytes.
func (m *module) guide(pointer ir.Value) cursor {
	if f := m.fact(pointer); len(f.objects) > 0 {
		if r := m.roots[f.objects[0]]; r.space != target.Constant || r.image != nil {
			if c := m.declaredCursor(cursor{root: r, at: f.at}); c.shape.widths != 1 {
				return c
			}
		}
	}
	return cursor{shape: &shape{}}
}

// memberAt is the largest member without padding that starts at the cursor and has at most room bytes, or zero.
func (m *module) memberAt(c cursor, room int64) ir.Type {
	for {
		first, last := c.at.extent(1, c.shape.size)
		if first == last {
			c.at = offset{fixed: first}
		}
		if s := c.shape; last == 0 && s.dense && s.size <= room && s.size > 0 {
			return s.source
		}
		if first < 0 || first >= c.shape.size || !m.descend(&c, first, last, 1) {
			return 0
		}
	}
}

// lowerBulk loads all before it stores any, which suits a memmove too.
func (m *module) lowerBulk(in *ir.Inst, args []ir.Value) {
	pieces := m.pieces(in, args)
	shifted := func(pointer ir.Value, p piece) *place {
		moved := *m.place(pointer)
		moved.at.fixed += p.offset
		if moved.address != 0 {
			moved.address = m.With(ir.Add, moved.address, p.offset)
		}
		return &moved
	}
	values := make([]ir.Value, len(pieces))
	for i, p := range pieces {
		if _, from := p.accesses(in); isCopy(in) {
			values[i] = m.read(shifted(args[1], p), from)
		} else {
			values[i] = m.filledWithByte(p.t, args[1])
		}
	}
	for i, p := range pieces {
		to, _ := p.accesses(in)
		m.write(shifted(args[0], p), to, values[i])
	}
}

// filledWithByte is the value of type t whose bytes are all the same.
func (m *module) filledWithByte(t ir.Type, b ir.Value) ir.Value {
	switch info := m.Info(t); {
	case m.IsZero(b) || info.Kind == ir.KindTarget:
		return m.Zero(t)
	case info.IsAggregate() || info.Kind == ir.KindVector:
		return m.Build(t, func(i int) ir.Value { return m.filledWithByte(info.Member(uint64(i)), b) })
	}
	return m.FromBits(m.With(ir.Mul, m.Fit(b, m.IntLike(t)), 0x0101010101010101), t)
}
