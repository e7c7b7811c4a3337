package compute

import (
	"cmp"
	"fmt"
	"math"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
)

// printfBytes is the size of the buffer, which is OpenCL's least.
const printfBytes = 1 << 20

// printf appends the format's id and the arguments to a buffer of words, whose first counts those that were asked for.
func (p *pass) printf(args []ir.Value) ir.Value {
	p.needAddresses("printf")
	if p.out.Printf == nil {
		p.out.Printf = &abi.PrintfBuffer{Span: p.pushForAll(8), BufferSize: printfBytes}
	}
	p.prints[p.F] = true
	format, known := p.literal(args[0])
	if !known {
		diag.Refuse(p.Pos, "the format of printf must be a literal string on Vulkan")
	}
	specifiers, values, sizes, words := builtin.SpecifiersOf(format), []ir.Value{0}, []uint32(nil), int64(1)
	for i, arg := range args[1:] {
		x := p.printable(arg, i < len(specifiers) && specifiers[i] == 's')
		size := p.StoreSize(p.TypeOf(x))
		values, sizes, words = append(values, x), append(sizes, uint32(size)), words+int64(size/4)
	}
	values[0] = p.formatID(format, sizes)

	buffer, access := p.pushedAddress(p.out.Printf.Span), p.Natural(ir.I32)
	add := ir.Inst{Op: ir.AtomicRMW, Type: ir.I32, Align: access.Align, Order: ir.Monotonic, Scope: spirv.ScopeDevice}
	add.SetRMW(ir.RMWAdd)
	taken := p.Emit(add, buffer, p.Word(uint32(words)))
	fits := p.Test(ir.ULT, taken, max(0, printfBytes/4-words))
	p.If(fits, func() ir.Value {
		next := p.Index(ir.I32, buffer, p.With(ir.Add, taken, 1))
		for _, x := range values {
			p.Store(x, next, access)
			next = p.Offset(next, p.StoreSize(p.TypeOf(x)))
		}
		return 0
	}, nil)
	return p.Select(fits, p.Word(0), p.Int(ir.I32, -1))
}

// literal is the text that a pointer leads to, if that is known.
func (p *pass) literal(pointer ir.Value) (string, bool) {
	pointer, skipped := p.Underlying(pointer), uint64(0)
	if gep := p.Def(pointer, ir.GEP); gep != nil {
		if offset, known := p.ConstantOffset(gep.Elem(), p.F.Args(gep)[1:]); known {
			pointer, skipped = p.Underlying(p.F.Args(gep)[0]), offset
		}
	}
	text, known := p.CString(pointer)
	if !known || !p.GlobalOf(pointer).Constant || skipped > uint64(len(text)) {
		return "", false
	}
	return text[skipped:], true
}

func (p *pass) formatID(text string, sizes []uint32) ir.Value {
	key, formats := fmt.Sprint(sizes, text), &p.out.Printf.Formats
	if _, known := p.formats[key]; !known {
		p.formats[key], *formats = uint32(len(*formats)), append(*formats, abi.PrintfFormat{Text: text, Sizes: sizes})
	}
	return p.Word(p.formats[key])
}

// printable is an argument in whole words.
func (p *pass) printable(x ir.Value, isString bool) ir.Value {
	switch t := p.TypeOf(x); {
	case p.IsPointer(t) && isString:
		return p.stringID(x)
	case p.IsPointer(t):
		return p.ToBits(x)
	case t == ir.Double:
		return p.narrowed(x)
	case p.Lanes(t) == 3 || p.Lanes(t) > 0 && p.StoreSize(t) < 4:
		return p.Relane(x, 4)
	case p.StoreSize(t) < 4 && p.Kind(t) == ir.KindFloat:
		return p.Fit(x, ir.Float)
	case p.StoreSize(t) < 4:
		return p.Fit(x, ir.I32)
	}
	return x
}

// narrowed undoes C's promotion of a float, since doubles are a feature of a device.
func (p *pass) narrowed(x ir.Value) ir.Value {
	if p.Def(x, ir.FPExt) != nil {
		return p.Fit(p.F.Operands(x)[0], ir.Float)
	}
	if x.IsConst() && p.Const(x).Kind == ir.ConstFloat {
		if bits, exact := ir.FormatOf(ir.Float).Encode(math.Float64frombits(p.Const(x).Bits)); exact {
			return p.FloatBits(ir.Float, bits)
		}
	}
	return x
}

// stringID is the id of the literal that a pointer is, or that it is chosen to be.
func (p *pass) stringID(pointer ir.Value) (id ir.Value) {
	if text, known := p.literal(pointer); known {
		return p.formatID(text, nil)
	}
	for _, choice := range p.choices(pointer, p.Underlying) {
		text, known := p.literal(choice)
		if !known || !choice.IsConst() {
			id = 0
			break
		}
		own := p.formatID(text, nil)
		id = p.Select(p.Compare(ir.EQ, pointer, p.Cast(ir.AddrSpaceCast, choice, p.TypeOf(pointer))), own, cmp.Or(id, own))
	}
	if id == 0 {
		diag.Refuse(p.Pos, "the argument for %%s must be a literal string on Vulkan")
	}
	return id
}
