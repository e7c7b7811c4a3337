package mem2reg

import "github.com/llspv/llspv/internal/ir"

// A variable's address may be kept in another variable, whose address is kept in a third. So that such a chain takes one
// round, the survey guesses that a part which is given an address will hold no other, and that its loads give that
// address. A use that says otherwise marks the part as mixed, and then the variable behind the address stays in memory.

// pointerAt is the part that an access of a single pointer of type t through v touches, or nil.
func (p *promoter) pointerAt(v ir.Value, t ir.Type) *part {
	a, known := p.at(v)
	if !known || p.Kind(t) != ir.KindPointer {
		return nil
	}
	if found, lane := p.locate(a, t); lane == wholePart {
		return found
	}
	return nil
}

// follow makes the guesses. It sees the instructions in order, and mixes what is accessed in any other way.
func (p *promoter) follow(v ir.Value, in *ir.Inst, args []ir.Value) {
	switch {
	case in.Op == ir.Load:
		if from := p.pointerAt(args[0], in.Type); from != nil {
			p.addresses[v], from.mixed = from.holds, from.mixed || from.holds.of == nil
		} else if a, known := p.at(args[0]); known {
			p.mix(a, p.StoreSize(in.Type))
		}
	case in.Op == ir.Store:
		stored, isAddress := p.at(args[0])
		if to := p.pointerAt(args[1], p.TypeOf(args[0])); to != nil && isAddress && (to.holds.of == nil || to.holds == stored) {
			to.holds = stored
		} else if a, known := p.at(args[1]); known {
			p.mix(a, p.StoreSize(p.TypeOf(args[0])))
		}
	case isBulk(in):
		size, _ := p.Unsigned(args[2])
		for _, arg := range args[:2] {
			if a, known := p.at(arg); known {
				p.mix(a, size)
			}
		}
	}
}

func (p *promoter) mix(a address, size uint64) {
	if !a.of.hasPointers {
		return
	}
	parts, _ := p.covered(a, min(size, a.of.size-a.offset))
	for i := range parts {
		parts[i].mixed = true
	}
}

// isHeld reports whether a store of an address is one that follow has relied on.
func (p *promoter) isHeld(a address, args []ir.Value) bool {
	to := p.pointerAt(args[1], p.TypeOf(args[0]))
	return to != nil && to.holds == a
}

// pinHeld pins the variables whose addresses can be read in a way that was not followed.
func (p *promoter) pinHeld() {
	pending := append([]*variable(nil), p.variables...)
	for len(pending) > 0 {
		holder := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, part := range holder.parts {
			if held := part.holds.of; held != nil && !held.pinned && (holder.pinned || part.mixed) {
				held.pinned, pending = true, append(pending, held)
			}
		}
	}
}
