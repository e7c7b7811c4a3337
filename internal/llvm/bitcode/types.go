package bitcode

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

type typeEntry struct {
	t ir.Type
	// pointee is what a typed pointer points to; pointees are those of a function's result and parameters.
	pointee  ir.Type
	pointees []ir.Type
}

const (
	typeCount       = 1
	typeVoid        = 2
	typeFloat       = 3
	typeDouble      = 4
	typeLabel       = 5
	typeOpaque      = 6
	typeInteger     = 7
	typePointerTo   = 8
	typeHalf        = 10
	typeArray       = 11
	typeVector      = 12
	typeX86FP80     = 13
	typeFP128       = 14
	typePPCFP128    = 15
	typeMetadata    = 16
	typeX86MMX      = 17
	typeStruct      = 18
	typeName        = 19
	typeNamedStruct = 20
	typeFunction    = 21
	typeToken       = 22
	typeBFloat      = 23
	typeX86AMX      = 24
	typePointer     = 25
	typeTarget      = 26
	typeByte        = 27
)

func (p *parser) typ(id uint64) ir.Type {
	if id >= uint64(len(p.types)) {
		return p.structAhead(id)
	}
	return p.types[id].t
}

// structAhead is a type that is not defined yet. Typed pointers make cycles, which are cut at named structs.
func (p *parser) structAhead(id uint64) ir.Type {
	if p.structsAhead == nil {
		p.malformed("type %d is not defined", id)
	}
	if p.structsAhead[id] == 0 {
		p.structsAhead[id] = p.x.NamedStruct("")
	}
	return p.structsAhead[id]
}

// namedStruct is the one that the record defines.
func (p *parser) namedStruct(name string) ir.Type {
	id := uint64(len(p.types))
	t := p.structAhead(id)
	p.x.Info(t).Name = name
	delete(p.structsAhead, id)
	return t
}

func (p *parser) funcType(id uint64) ir.Type {
	t := p.typ(id)
	if p.x.Kind(t) != ir.KindFunc {
		p.malformed("%s is no function type", p.x.TypeName(t))
	}
	return t
}

func (p *parser) typeList(ids []uint64) []ir.Type {
	types := make([]ir.Type, len(ids))
	for i, id := range ids {
		types[i] = p.typ(id)
	}
	return types
}

func (p *parser) typeTable(b block) {
	var name string
	p.structsAhead = map[uint64]ir.Type{}
	p.read(b, func() {
		p.x.Pos = p.pos()
		switch p.code {
		case typeCount:
		case typeName:
			name = textOf(p.ops)
		default:
			p.types, name = append(p.types, p.typeRecord(name)), ""
		}
	}, nil)
	if len(p.structsAhead) > 0 {
		p.malformed("a type that is no named struct is used before its definition")
	}
	p.structsAhead = nil
}

func (p *parser) typeRecord(name string) (entry typeEntry) {
	x := p.x
	switch p.code {
	case typeInteger, typeByte:
		entry.t, p.hasBytes = x.IntType(uint32(min(p.op(0), math.MaxUint32))), p.hasBytes || p.code == typeByte
	case typePointer:
		entry.t = x.Pointer(uint32(p.op(0)))
	case typePointerTo:
		entry.pointee = p.typ(p.op(0))
		entry.t = upgrade.Pointer(x, entry.pointee, uint32(p.optional(1)))
	case typeArray:
		entry.t = x.Array(p.op(0), p.typ(p.op(1)))
	case typeVector:
		lane := p.typ(p.op(1))
		if p.optional(2) != 0 {
			upgrade.CheckScalable(p.origin, 0)
			lane = upgrade.ScalableLane(x, lane)
		}
		entry.t = x.Vector(p.op(0), lane)
	case typeStruct:
		entry.t = x.Struct(p.op(0) != 0, p.typeList(p.from(1))...)
	case typeOpaque:
		entry.t = p.namedStruct(name)
	case typeNamedStruct:
		entry.t = p.namedStruct(name)
		x.SetBody(entry.t, p.op(0) != 0, p.typeList(p.from(1)))
	case typeFunction:
		entry.t = x.FuncType(p.typ(p.op(1)), p.typeList(p.from(2)), p.op(0) != 0)
		entry.pointees = make([]ir.Type, len(p.from(1)))
		for i, id := range p.from(1) {
			if id < uint64(len(p.types)) {
				entry.pointees[i] = p.types[id].pointee
			}
		}
	case typeTarget:
		rest := p.from(1 + int(min(p.op(0), math.MaxInt32-1)))
		ints := make([]uint32, len(rest))
		for i, n := range rest {
			ints[i] = uint32(n)
		}
		entry.t = x.Target(name, p.typeList(p.ops[1:1+p.op(0)]), ints...)
	default:
		entry.t = p.plainType()
	}
	return entry
}

func (p *parser) plainType() ir.Type {
	switch p.code {
	case typeX86FP80:
		return p.x.Foreign("x86_fp80", 80)
	case typeFP128:
		return p.x.Foreign("fp128", 128)
	case typePPCFP128:
		return p.x.Foreign("ppc_fp128", 128)
	case typeX86MMX:
		return p.x.Foreign("x86_mmx", 64)
	case typeX86AMX:
		return p.x.Foreign("x86_amx", 64)
	}
	if p.code >= uint64(len(basicTypes)) || basicTypes[p.code] == 0 {
		p.unknown("type record", p.code)
	}
	return basicTypes[p.code]
}

var basicTypes = [...]ir.Type{typeVoid: ir.Void, typeFloat: ir.Float, typeDouble: ir.Double, typeLabel: ir.Label,
	typeHalf: ir.Half, typeMetadata: ir.Metadata, typeToken: ir.Token, typeBFloat: ir.BFloat}
