package mem2reg

import (
	"sort"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

const (
	// A variable with more parts than this stays in memory, where it can.
	maxParts       = 256
	maxOpaqueParts = 1 << 16
)

// variable is an alloca that may become registers, one for each part.
type variable struct {
	alloca ir.Value
	parts  []part
	size   uint64
	// pinned says that it stays in memory, for this round at least.
	pinned bool
	// filled and copied say that memcpy or memset writes to it, and that memcpy reads it.
	filled, copied bool
	hasPointers    bool
}

// part is a scalar, a vector, a pointer or a handle in a variable.
type part struct {
	offset uint64
	t      ir.Type
	// slot is the alloca of its own that split gives it.
	slot ir.Value
	// holds is the first address stored here. Unless the part is mixed, each load of it gives that address.
	holds address
	mixed bool
}

// address is a constant offset in a variable.
type address struct {
	of     *variable
	offset uint64
}

// at is the address that v is, if it is in a variable that is not pinned.
func (p *promoter) at(v ir.Value) (address, bool) {
	if int(v) >= len(p.addresses) {
		return address{}, false
	}
	a := p.addresses[v]
	return a, a.of != nil && !a.of.pinned
}

// survey finds the variables whose every use is an access of whole parts or lanes at a known offset.
func (p *promoter) survey() {
	f := p.F
	p.addresses, p.variables = ir.Zeroed(p.addresses, len(f.Insts)), p.variables[:0]
	for v, in := range f.All {
		switch args := f.Args(in); in.Op {
		case ir.Alloca:
			p.declare(v, in.Elem(), args[0])
		case ir.GEP, ir.Bitcast, ir.AddrSpaceCast:
			p.derive(v, in, args)
		default:
			p.follow(v, in, args)
		}
	}
	if len(p.variables) == 0 {
		return
	}
	for v, in := range f.All {
		args := f.Args(in)
		for i, arg := range args {
			if a, ok := p.at(arg); ok && !p.admits(a, v, in, args, i) {
				a.of.pinned = true
			}
		}
	}
	for _, v := range p.variables {
		// Registers do not keep padding, and a union can carry data through it.
		if t := f.Insts[v.alloca].Elem(); v.filled && v.copied && p.Info(t).Traits&p.unstorable == 0 {
			held := uint64(0)
			for _, part := range v.parts {
				held += p.StoreSize(part.t)
			}
			v.pinned = v.pinned || held < v.size
		}
	}
	p.pinHeld()
}

func (p *promoter) declare(alloca ir.Value, t ir.Type, count ir.Value) {
	if n, _ := p.Unsigned(count); n != 1 || p.abandoned[alloca] {
		return
	}
	v := &variable{alloca: alloca, size: p.Info(t).Size, hasPointers: p.Info(t).Traits&ir.HasPointer != 0}
	limit := maxParts
	if p.Info(t).Traits&(ir.HasHandle|ir.HasPointer) != 0 {
		limit = maxOpaqueParts
	}
	if p.eachPart(t, 0, func(t ir.Type, offset uint64) bool {
		v.parts = append(v.parts, part{offset: offset, t: t})
		return len(v.parts) <= limit
	}) {
		p.addresses[alloca], p.variables = address{of: v}, append(p.variables, v)
	}
	p.Charge(p.F.Insts[alloca].Pos, uint64(len(v.parts))/4)
}

// empty reports whether a value of the type has no parts.
func (p *promoter) empty(t ir.Type) bool {
	for p.Kind(t) == ir.KindArray && p.Info(t).Len > 0 {
		t = p.Info(t).Elem
	}
	return p.Info(t).Size == 0 || p.IsTarget(t, abi.PaddingType)
}

// eachPart yields the parts of a t at offset, and reports whether yield was true for all.
func (p *promoter) eachPart(t ir.Type, offset uint64, yield func(t ir.Type, offset uint64) bool) bool {
	info := p.Info(t)
	if p.empty(t) {
		return true
	}
	if !info.IsAggregate() {
		return yield(t, offset)
	}
	p.Charge(p.F.Pos, min(info.Count(), maxOpaqueParts)/64)
	for i := range info.Count() {
		if i > maxOpaqueParts || !p.eachPart(info.Member(i), offset+p.MemberOffset(info, i), yield) {
			return false
		}
	}
	return true
}

func (p *promoter) derive(v ir.Value, in *ir.Inst, args []ir.Value) {
	a, known := p.at(args[0])
	if !known || p.Kind(in.Type) != ir.KindPointer {
		return
	}
	if in.Op == ir.GEP {
		added, constant := p.ConstantOffset(in.Elem(), args[1:])
		a.offset, known = a.offset+added, constant
	}
	if known && a.offset <= a.of.size {
		p.addresses[v] = a
	}
}

// admits reports whether a variable can do without memory though operand i of v is an address in it.
func (p *promoter) admits(a address, v ir.Value, in *ir.Inst, args []ir.Value, i int) bool {
	plain := in.Flags&ir.Volatile == 0 && in.Order == ir.NotAtomic
	switch {
	case in.Op == ir.Load:
		return plain && p.reaches(a, in.Type)
	case in.Op == ir.Store:
		return plain && (i == 0 && p.isHeld(a, args) || i == 1 && p.reaches(a, p.TypeOf(args[0])))
	case p.addresses[v].of == a.of, in.Op.IsDebug(), isMarker(in):
		return true
	case isBulk(in):
		size, constant := p.Unsigned(args[2])
		parts, whole := p.covered(a, size)
		a.of.filled, a.of.copied = a.of.filled || i == 0, a.of.copied || i == 1
		for _, part := range parts {
			opaque := p.Info(part.t).Traits&(ir.HasHandle|ir.HasPointer) != 0
			whole = whole && (opaque || p.TotalBits(part.t)%8 == 0) && (!in.Is(ir.MemSet) || !opaque || p.IsZero(args[1]))
		}
		return constant && whole && p.IsZero(args[3])
	}
	return false
}

func isMarker(in *ir.Inst) bool {
	return in.Is(ir.LifetimeStart) || in.Is(ir.LifetimeEnd) || in.Is(ir.InvariantStart) || in.Is(ir.InvariantEnd)
}

func isBulk(in *ir.Inst) bool { return in.Is(ir.MemCpy) || in.Is(ir.MemMove) || in.Is(ir.MemSet) }

// first is the index of the first part that ends after a.
func (p *promoter) first(a address) int {
	parts := a.of.parts
	return sort.Search(len(parts), func(i int) bool { return parts[i].offset+p.StoreSize(parts[i].t) > a.offset })
}

// covered gives the parts that size bytes at a touch, and whether they hold each of them whole.
func (p *promoter) covered(a address, size uint64) (parts []part, whole bool) {
	if size > a.of.size-a.offset {
		return nil, false
	}
	parts = a.of.parts[p.first(a):]
	parts = parts[:sort.Search(len(parts), func(i int) bool { return parts[i].offset >= a.offset+size })]
	if len(parts) == 0 {
		return nil, true
	}
	last := parts[len(parts)-1]
	return parts, parts[0].offset >= a.offset && last.offset+p.StoreSize(last.t) <= a.offset+size
}

const wholePart = -1

// locate finds the part, or the lane of one, that a value of type t at a is but for a bitcast.
func (p *promoter) locate(a address, t ir.Type) (found *part, lane int) {
	i := p.first(a)
	if i == len(a.of.parts) || a.of.parts[i].offset > a.offset {
		return nil, 0
	}
	found = &a.of.parts[i]
	inside, elem := a.offset-found.offset, p.Scalar(found.t)
	switch {
	case inside == 0 && p.interchangeable(t, found.t):
		return found, wholePart
	case elem != found.t && p.Bits(elem)%8 == 0 && inside%p.StoreSize(elem) == 0 && p.interchangeable(t, elem):
		return found, int(inside / p.StoreSize(elem))
	}
	return nil, 0
}

func (p *promoter) interchangeable(s, t ir.Type) bool {
	number := func(t ir.Type) bool { return p.ScalarKind(t) == ir.KindInt || p.ScalarKind(t) == ir.KindFloat }
	return s == t || number(s) && number(t) && p.TotalBits(s) == p.TotalBits(t)
}

// reaches reports whether a value of type t at a is made of parts and lanes.
func (p *promoter) reaches(a address, t ir.Type) bool {
	return p.eachPart(t, a.offset, func(t ir.Type, offset uint64) bool {
		if found, _ := p.locate(address{a.of, offset}, t); found != nil {
			return true
		}
		for i := range uint64(p.Lanes(t)) {
			if found, _ := p.locate(address{a.of, offset + p.MemberOffset(p.Info(t), i)}, p.Scalar(t)); found == nil {
				return false
			}
		}
		return p.Lanes(t) > 0 && p.Bits(t)%8 == 0
	})
}
