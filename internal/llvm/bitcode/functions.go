package bitcode

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
)

// head is a function's record, and where its body lies. A library has many, so it is small and has no pointers.
type head struct {
	nameStart, nameSize       uint32
	pos                       diag.Pos
	typ, attrs, space, comdat uint32
	// The body starts and ends at a word.
	bodyStart, bodyEnd  uint32
	bodyWidth           uint8
	convention          ir.Convention
	linkage             ir.Linkage
	isDefined, isHidden bool
}

func (h *head) body() block {
	return block{id: blockFunction, start: 32 * uint64(h.bodyStart), end: 32 * uint64(h.bodyEnd), width: uint(h.bodyWidth)}
}

func (r *Reader) nameOf(h *head) string { return r.strings[h.nameStart:][:h.nameSize] }

// deferred holds back a library's definitions, since few of them are needed. Until one is made, its value is a Literal with its number.
type deferred struct {
	mu   sync.Mutex
	made map[int]*ir.Func
}

func (p *parser) functionRecord() {
	if p.heads == nil {
		const usualName = 20
		p.heads = make([]head, 0, len(p.strings)/usualName)
		p.locals = slices.Grow(p.locals, cap(p.heads))
	}
	h := head{nameStart: uint32(p.op(0)), nameSize: uint32(len(p.name())), pos: p.pos(), typ: uint32(p.op(2)), attrs: uint32(p.op(6)), space: p.layout.ProgramSpace,
		linkage: p.linkage(p.op(5)), isDefined: p.op(4) == 0, isHidden: p.op(9) == 1, comdat: uint32(p.optional(14))}
	p.funcType(p.op(2))
	if len(p.ops) > 18 {
		h.space = uint32(p.ops[18])
	}
	h.convention = ir.ConventionNumbered(p.op(3))
	number := len(p.heads)
	p.heads = grow.Append(p.heads, h)
	if h.isDefined && p.origin.Library {
		p.locals = grow.Append(p.locals, ir.Literal(uint32(number)))
		return
	}
	f := p.makeFunction(p.x, number)
	p.x.Funcs, p.locals = append(p.x.Funcs, f), grow.Append(p.locals, f.Value)
}

func (r *Reader) makeFunction(x *ir.Interner, number int) *ir.Func {
	h := &r.heads[number]
	g := x.NewGlobal(r.nameOf(h), h.space)
	g.Pos, g.Linkage, g.Hidden, g.Comdat = h.pos, h.linkage, h.isHidden, r.comdat(uint64(h.comdat))
	f := x.NewFunc(g, r.types[h.typ].t)
	f.Index, f.Defined, f.Kernel, f.SPIRFunc = number, h.isDefined, h.convention == ir.SPIRKernel, h.convention == ir.SPIRFunc
	for i, pointee := range r.types[h.typ].pointees {
		if i == 0 {
			f.ResultAttrs.Pointee = pointee
		} else {
			f.ParamAttrs[i-1].Pointee = pointee
		}
	}
	r.giveAttributes(f)
	return f
}

// nextDefinition is the first whose body has not come, or nil.
func (p *parser) nextDefinition(s *skeleton) *head {
	for ; s.withBody < len(p.heads); s.withBody++ {
		if h := &p.heads[s.withBody]; h.isDefined && h.bodyEnd == 0 {
			return h
		}
	}
	return nil
}

func (p *parser) functionBlock(s *skeleton, b block) {
	if h := p.nextDefinition(s); h != nil {
		h.bodyStart, h.bodyEnd, h.bodyWidth = uint32(b.start/32), uint32(b.end/32), uint8(b.width)
	}
	if !p.origin.Library {
		p.longestBody = max(p.longestBody, int(min(b.end-b.start, math.MaxInt32)))
	}
}

// finishFunctions comes at the module's end, when the bodies and the attributes are known.
func (p *parser) finishFunctions(s *skeleton) {
	p.resolveAttributes(s)
	for _, f := range slices.Concat(p.x.Funcs, p.Made()) {
		p.giveAttributes(f)
	}
	if h := p.nextDefinition(s); h != nil {
		p.malformed("%s has no body", (&ir.Global{Name: p.nameOf(h)}).Spelled())
	}
}

// Deferred yields the number and the name of each definition that is not in the module, and that other inputs can name.
func (r *Reader) Deferred(yield func(int, string) bool) {
	for i := range r.heads {
		if h := &r.heads[i]; r.origin.Library && h.isDefined && !h.linkage.IsLocal() && !yield(i, r.nameOf(h)) {
			return
		}
	}
}

// Make gives the deferred function of that number. Any goroutine may call it.
func (r *Reader) Make(x *ir.Interner, number int) *ir.Func {
	r.deferred.mu.Lock()
	defer r.deferred.mu.Unlock()
	if r.deferred.made == nil {
		r.deferred.made = map[int]*ir.Func{}
	}
	if r.deferred.made[number] == nil {
		r.deferred.made[number] = r.makeFunction(x, number)
	}
	return r.deferred.made[number]
}

// Made lists the deferred functions that were asked for, or that a body or a constant has named, in no order.
func (r *Reader) Made() []*ir.Func { return slices.Collect(maps.Values(r.deferred.made)) }

// undeferred is the value that an entry of the value table stands for.
func (p *parser) undeferred(v ir.Value) ir.Value {
	if v.IsLiteral() {
		return p.Make(p.x, int(v.Index())).Value
	}
	return v
}
