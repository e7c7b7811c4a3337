package bitcode

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// attrList holds the attributes of a function or a call.
type attrList []*attrGroup

type attrGroup struct {
	// slot is functionSlot, zero for the result, or a parameter's index plus one.
	slot uint64
	ir.Attrs
}

const functionSlot = math.MaxUint32

// attrUse is a variable's list.
type attrUse struct {
	variable *ir.Global
	list     uint64
}

// resolveAttributes comes last, as attributes name types and may be written before them.
func (p *parser) resolveAttributes(s *skeleton) {
	groups := map[uint64]*attrGroup{}
	for _, ids := range s.lists {
		var list attrList
		for _, id := range ids {
			if groups[id] == nil {
				p.ops = s.groups[id]
				groups[id] = p.attrGroup()
			}
			if !slices.ContainsFunc(list, func(g *attrGroup) bool { return g.slot == groups[id].slot }) {
				list = append(list, groups[id])
			}
		}
		p.attrLists = append(p.attrLists, list)
	}
	for _, use := range s.attributed {
		for _, group := range p.attrList(use.list) {
			use.variable.VariableAttrs = &group.Attrs
		}
	}
}

// giveAttributes does nothing before they are resolved.
func (r *Reader) giveAttributes(f *ir.Func) {
	for _, group := range r.attrList(uint64(r.heads[f.Index].attrs)) {
		switch {
		case group.slot == functionSlot:
			f.Attrs.Merge(&group.Attrs)
		case group.slot == 0:
			f.ResultAttrs.Merge(&group.Attrs)
		case group.slot <= uint64(len(f.Params)):
			f.ParamAttrs[group.slot-1].Merge(&group.Attrs)
		}
	}
}

// attrList takes a list's number plus one.
func (r *Reader) attrList(id uint64) attrList {
	if id == 0 || id > uint64(len(r.attrLists)) {
		return nil
	}
	return r.attrLists[id-1]
}

const (
	attrPlain = iota
	attrNumber
	_
	attrKey
	attrKeyValue
	attrWithoutType
	attrType
	attrRange
	attrRangeList
)

const (
	keyAlign           = 1
	keyDereferenceable = 41
	keyMemory          = 86
	keyCaptures        = 102
)

var flagsByKey = [...]ir.AttrFlags{2: ir.AlwaysInline, 3: ir.ByVal, 9: ir.NoAlias, 10: ir.NoBuiltin, 11: ir.NoCapture,
	14: ir.NoInline, 17: ir.NoReturn, 18: ir.NoUnwind, 20: ir.ReadNone, 21: ir.ReadOnly, 24: ir.SignExt, 29: ir.StructRet, 34: ir.ZeroExt,
	37: ir.OptNone, 43: ir.Convergent, 61: ir.WillReturn, 68: ir.NoUndef, 69: ir.ByRef, 77: ir.ElementType}

func (p *parser) attrGroup() *attrGroup {
	g := &attrGroup{slot: p.op(0)}
	at := 1
	next := func() uint64 { at++; return p.op(at - 1) }
	text := func() string {
		start := at
		for next() != 0 {
		}
		return textOf(p.ops[start : at-1])
	}
	flag := func(key uint64) ir.AttrFlags {
		if key >= uint64(len(flagsByKey)) {
			return 0
		}
		return flagsByKey[key]
	}
	for at < len(p.ops) {
		switch kind := next(); kind {
		case attrPlain, attrWithoutType:
			g.Flags |= flag(next()) &^ ir.Typed
		case attrNumber:
			g.setNumber(next(), next())
		case attrKey:
			g.AddText(p.pos(), ir.StringAttr{Key: text()})
		case attrKeyValue:
			g.AddText(p.pos(), ir.StringAttr{Key: text(), Value: text()})
		case attrType:
			if typed, t := flag(next())&ir.Typed, p.typ(next()); typed != 0 {
				g.Flags, g.Pointee = g.Flags|typed, t
			}
		case attrRange:
			at = p.afterRange(at+2, p.op(at+1))
		case attrRangeList:
			count, bits := p.op(at+1), p.op(at+2)
			for at += 3; count > 0; count-- {
				at = p.afterRange(at, bits)
			}
		default:
			p.unknown("kind of attribute", kind)
		}
	}
	return g
}

// afterRange is the index of the operand after the bounds, of that width, that start at index at.
func (p *parser) afterRange(at int, bits uint64) int {
	if first := p.op(at); bits > 64 {
		return at + 1 + int(first&0xFFFF+first>>32&0xFFFF)
	}
	return at + 2
}

func (g *attrGroup) setNumber(key, value uint64) {
	// memory has two bits for each kind of location, read then write, below a version byte.
	const effects, writes = 1<<56 - 1, 0x00AAAAAAAAAAAAAA
	switch {
	case key == keyAlign:
		g.Align = ir.AlignOf(value)
	case key == keyDereferenceable:
		g.Dereferenceable = value
	case key == keyCaptures && value == 0:
		g.Flags |= ir.NoCapture
	case key == keyMemory && value&effects == 0:
		g.Flags |= ir.ReadNone
	case key == keyMemory && value&writes == 0:
		g.Flags |= ir.ReadOnly
	}
}
