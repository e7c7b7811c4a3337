package compute

import (
	"encoding/hex"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// maxBlock is the bytes whose hexadecimal digits fit one string.
const maxBlock = spirv.MaxString / 2 &^ 3

// block is the program's constants or its variables, one after another.
type block struct {
	abi.DataBlock
	bytes []byte
}

type placement struct {
	*block
	offset uint64
}

// data lays out the globals that are used. Only the variables' block has relocations, and they stay within it.
type data struct {
	*pass
	used   []*ir.Global
	places map[*ir.Global]*placement
	// linked has those that hold an address, or whose address is held.
	linked   map[*ir.Global]bool
	searched map[ir.Value]bool
}

// isData reports whether all items see one g.
func (p *pass) isData(g *ir.Global) bool {
	if g == nil || g.Func != nil {
		return false
	}
	space := p.Space(p.Const(g.Value).Type)
	return space <= target.HostOnly && space != target.Local
}

func (p *pass) placeData() {
	d := data{pass: p, places: map[*ir.Global]*placement{}, linked: map[*ir.Global]bool{}, searched: map[ir.Value]bool{}}
	var users []*ir.Func
	for _, f := range p.Funcs {
		if d.findUses(f) {
			users = append(users, f)
		}
	}
	for i := 0; i < len(d.used); i++ {
		d.follow(d.used[i], d.used[i].Init)
	}
	if !p.T.DeviceAddresses {
		return // each item gets a copy of the constants
	}
	var constants, variables block
	for _, g := range d.used {
		p.Pos = g.Pos
		if !(g.Constant && !d.linked[g] && d.place(g, &constants)) && !d.place(g, &variables) {
			diag.New(diag.OverLimit, g.Pos, "%s does not fit the %d bytes that the reflection has for a program's constants, and again for its variables",
				g.Spelled(), maxBlock).WithHint("pass it as a buffer").Raise()
		}
	}
	for _, g := range d.used {
		p.Pos = g.Pos
		d.put(*d.places[g], g.Init)
	}
	p.out.Constants, p.out.Variables = d.finish(&constants), d.finish(&variables)
	for _, f := range users {
		d.address(f)
	}
}

func (d *data) findUses(f *ir.Func) (found bool) {
	for _, in := range f.All {
		for _, arg := range f.Args(in) {
			if g := d.GlobalOf(arg); d.isData(g) && !in.Op.IsDebug() {
				d.Pos, found = in.Pos, true
				d.use(g)
			}
		}
	}
	return found
}

func (d *data) use(g *ir.Global) {
	switch {
	case d.places[g] != nil:
		return
	case g.Init == 0:
		diag.Refuse(g.Pos, "%s is not defined, and Vulkan cannot link", g.Spelled())
	case !g.Constant:
		d.needAddresses("the variable " + g.Spelled())
	}
	d.used, d.places[g] = append(d.used, g), new(placement)
}

// follow uses the globals whose addresses a part of holder's initializer has.
func (d *data) follow(holder *ir.Global, v ir.Value) {
	c := d.Const(v)
	if c.Holds&ir.HoldsGlobal == 0 {
		return
	}
	d.linked[holder] = true
	if d.searched[v] {
		return
	}
	d.searched[v], d.Pos = true, holder.Pos
	switch g := c.Global; {
	case g != nil && g.Alias:
		d.follow(holder, g.Init)
	case d.isData(g):
		d.use(g)
		d.linked[g] = true
	case g != nil:
		diag.Refuse(holder.Pos, "%s starts with the address of %s, which has none on Vulkan", holder.Spelled(), g.Spelled())
	}
	for _, elem := range c.Elems {
		d.follow(holder, elem)
	}
}

// place reports whether the block has room.
func (d *data) place(g *ir.Global, b *block) bool {
	info := d.Info(g.Type)
	offset := ir.AlignUp(uint64(len(b.bytes)), max(g.Align.Bytes(), info.Align))
	end := ir.AlignUp(offset+max(1, info.Size), 4)
	if end > maxBlock {
		return false
	}
	*d.places[g], b.bytes = placement{b, offset}, append(b.bytes, make([]byte, end-uint64(len(b.bytes)))...)
	return true
}

func (d *data) put(at placement, v ir.Value) {
	c, info := d.Const(v), d.Info(d.Const(v).Type)
	size := d.StoreSize(c.Type)
	switch {
	case size == 0 || d.IsZero(v) || d.IsUndef(v):
	case c.Kind == ir.ConstAggregate && (info.IsAggregate() || d.Bits(c.Type)%8 == 0):
		for i, elem := range c.Elems {
			d.put(placement{at.block, at.offset + d.MemberOffset(info, uint64(i))}, elem)
		}
	case c.Holds&^ir.HoldsUndef != 0:
		number, addresses := d.evaluate(v)
		if addresses == 1 && size == 8 {
			at.Relocations = append(at.Relocations, abi.Relocation{At: uint32(at.offset), Target: uint32(number)})
		} else if addresses == 0 && size <= 8 {
			d.put(at, d.Int(d.IntLike(c.Type), number))
		}
		if size > 8 || addresses != 0 && (addresses != 1 || size != 8 || number != int64(uint32(number))) {
			d.refuseExpression()
		}
	default:
		number := new(big.Int).Set(c.Big())
		for _, lane := range slices.Backward(c.Elems) {
			number.Lsh(number, uint(d.Bits(c.Type))).Or(number, d.Const(lane).Big())
		}
		slices.Reverse(number.FillBytes(at.bytes[at.offset:][:size]))
	}
}

// evaluate is a constant as a number plus so many times the address of the variables' block.
func (d *data) evaluate(v ir.Value) (number, addresses int64) {
	d.Charge(d.Pos, 1)
	switch c := d.Const(v); {
	case c.Kind == ir.ConstGlobal && c.Global.Alias:
		return d.evaluate(c.Global.Init)
	case c.Kind == ir.ConstGlobal:
		return int64(d.places[c.Global].offset), 1
	case c.Kind == ir.ConstInt || d.IsZero(v):
		return int64(c.Bits), 0
	case c.Kind != ir.ConstExpr || d.Lanes(c.Type) > 0 || d.Bits(d.Const(c.Elems[0]).Type) != 64:
	case c.Expr.Op == ir.GEP:
		if offset, known := d.ConstantOffset(c.Expr.Elem, c.Elems[1:]); known {
			number, addresses = d.evaluate(c.Elems[0])
			return number + int64(offset), addresses
		}
	case c.Expr.Op == ir.Add || c.Expr.Op == ir.Sub:
		number, addresses = d.evaluate(c.Elems[0])
		other, others := d.evaluate(c.Elems[1])
		if c.Expr.Op == ir.Sub {
			other, others = -other, -others
		}
		return number + other, addresses + others
	case c.Expr.Op.IsCast() && !c.Expr.Op.IsFloatCast():
		return d.evaluate(c.Elems[0])
	}
	d.refuseExpression()
	return 0, 0
}

func (d *data) refuseExpression() {
	diag.Refuse(d.Pos, "this expression in an initializer has no form on Vulkan")
}

func (d *data) finish(b *block) *abi.DataBlock {
	if len(b.bytes) == 0 {
		return nil
	}
	b.Span, b.Hex = d.pushForAll(8), hex.EncodeToString(b.bytes)
	return &b.DataBlock
}

// address has f compute the addresses of the globals that it uses.
func (d *data) address(f *ir.Func) {

	var wanted []ir.Value
	addresses := map[ir.Value]ir.Value{}
	each := func(visit func(arg *ir.Value)) {
		for _, in := range f.All {
			for i, arg := range f.Args(in) {
				if g := d.GlobalOf(arg); g != nil && d.places[g] != nil {
					visit(&f.Args(in)[i])
				}
			}
		}
	}

	each(func(arg *ir.Value) { wanted = append(wanted, *arg) })
	d.atStart(f, func() {
		starts := map[*block]ir.Value{}
		for _, global := range wanted {
			at := d.places[d.GlobalOf(global)]
			if starts[at.block] == 0 {
				starts[at.block] = d.pushedAddress(at.Span)
			}
			if addresses[global] == 0 {
				addresses[global] = d.Cast(ir.AddrSpaceCast, d.Offset(starts[at.block], at.offset), d.TypeOf(global))
			}
		}
	})
	each(func(arg *ir.Value) { *arg = addresses[*arg] })
}
