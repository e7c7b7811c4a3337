package mem2reg

import (
	"math/big"

	"github.com/llspv/llspv/internal/ir"
)

// expandBulk turns memcpy and memset of variables into loads and stores of their parts.
func (p *promoter) expandBulk() {
	p.Rewrite(p.F, func(v ir.Value, in *ir.Inst) ir.Value {
		if !isBulk(in) {
			return v
		}
		args := p.F.Args(in)
		to, from := args[0], args[1]
		a, ok := p.at(to)
		// Handles and pointers cannot be rebuilt from numbers, so the side that has them sets the types.
		if source, known := p.at(from); known && (!ok || p.Info(p.F.Insts[source.of.alloca].Elem()).Traits&(ir.HasHandle|ir.HasPointer) != 0) {
			a, ok = source, true
		}
		if !ok {
			return v
		}
		size, _ := p.Unsigned(args[2])
		parts, _ := p.covered(a, size)
		values := make([]ir.Value, len(parts))
		for i, part := range parts {
			if offset := part.offset - a.offset; in.Is(ir.MemSet) {
				values[i] = p.repeat(from, part.t)
			} else {
				values[i] = p.Load(part.t, p.Offset(from, offset), ir.Access{Align: in.SourceAlign()}.At(offset))
			}
		}
		for i, part := range parts {
			offset := part.offset - a.offset
			p.Store(values[i], p.Offset(to, offset), ir.Access{Align: in.Align}.At(offset))
		}
		return 0
	})
}

// repeat is the value of type t whose every byte is fill.
func (p *promoter) repeat(fill ir.Value, t ir.Type) ir.Value {
	if p.IsZero(fill) {
		return p.Zero(t)
	}
	lane := p.Scalar(t)
	if p.Bits(lane)%8 != 0 {
		lane = t
	}
	bits := uint32(p.TotalBits(lane))
	ones := p.BigInt(p.IntType(bits), new(big.Int).Div(ir.Ones(bits), big.NewInt(0xff)))
	return p.Spread(p.Cast(ir.Bitcast, p.Mul(p.Fit(fill, p.IntType(bits)), ones), lane), t)
}

// split gives each part of each variable an alloca that only loads and stores of its own type use.
func (p *promoter) split() {
	f := p.F
	p.slots = p.slots[:0]
	p.Pos, p.Loc = f.Pos, 0
	for _, v := range p.variables {
		for i := range v.parts {
			if part := &v.parts[i]; !v.pinned {
				own := ir.Inst{Op: ir.Alloca, Type: ir.Ptr}
				own.SetElem(part.t)
				part.slot = p.Make(own, p.Word(1))
				p.slots = append(p.slots, slot{alloca: part.slot, t: part.t, name: f.NameOf(v.alloca)})
			}
		}
	}
	p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		switch {
		case isMarker(in):
			for _, arg := range args {
				if _, ok := p.at(arg); ok {
					return 0
				}
			}
		case in.Op == ir.Load:
			if a, ok := p.at(args[0]); ok {
				x := p.read(a, in.Type)
				if held, ok := p.at(v); ok {
					p.addresses = append(p.addresses, make([]address, len(f.Insts)-len(p.addresses))...)
					p.addresses[x] = held
				}
				return x
			}
		case in.Op == ir.Store:
			if a, ok := p.at(args[1]); ok {
				p.write(a, args[0])
				return 0
			}
		case in.Op == ir.DbgDeclare:
			if a, ok := p.at(args[0]); ok {
				p.describe(a, in, args[1], args[2].Meta())
				return 0
			}
		}
		return v
	})
}

func (p *promoter) read(a address, t ir.Type) ir.Value {
	if p.empty(t) {
		return p.Undef(t)
	}
	found, lane := p.locate(a, t)
	if found == nil {
		info := p.Info(t)
		return p.Build(t, func(i int) ir.Value {
			return p.read(address{a.of, a.offset + p.MemberOffset(info, uint64(i))}, info.Member(uint64(i)))
		})
	}
	x := p.Load(found.t, found.slot, ir.Access{})
	if lane != wholePart {
		x = p.Member(x, lane)
	}
	return p.Cast(ir.Bitcast, x, t)
}

func (p *promoter) write(a address, x ir.Value) {
	t := p.TypeOf(x)
	if p.empty(t) {
		return
	}
	switch found, lane := p.locate(a, t); {
	case found == nil:
		for i, member := range p.Members(x) {
			p.write(address{a.of, a.offset + p.MemberOffset(p.Info(t), uint64(i))}, member)
		}
	case lane == wholePart:
		p.Store(p.Cast(ir.Bitcast, x, found.t), found.slot, ir.Access{})
	default:
		old, x := p.Load(found.t, found.slot, ir.Access{}), p.Cast(ir.Bitcast, x, p.Scalar(found.t))
		p.Store(p.Emit(ir.Inst{Op: ir.InsertElement, Type: found.t}, old, x, p.Word(uint32(lane))), found.slot, ir.Access{})
	}
}

// describe notes which piece of a source variable each part of a declared variable is.
func (p *promoter) describe(a address, declare *ir.Inst, source ir.Value, expr ir.Meta) {
	ops := p.Node(expr).Ops
	// Clang starts with the address space of the variable's memory, which a value has not.
	if len(ops) >= 4 && ops[0] == ir.DWConstU && ops[2] == ir.DWSwap && ops[3] == ir.DWXDeref {
		ops = ops[4:]
		expr = p.NewNode(ir.DIExpression, false, ops)
	}
	base := uint64(0)
	if len(ops) == 3 && ops[0] == ir.DWFragment {
		base = ops[1]
	} else if len(ops) > 0 {
		return
	}
	if a.offset != 0 {
		return
	}
	for _, part := range a.of.parts {
		if len(a.of.parts) > 1 {
			expr = p.NewNode(ir.DIExpression, false, []uint64{ir.DWFragment, base + 8*part.offset, 8 * p.StoreSize(part.t)})
		}
		s := p.slotAt(part.slot)
		s.records = append(s.records, record{source, expr.Value(), declare.Loc})
	}
}
