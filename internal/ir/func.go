package ir

import (
	"slices"
	"sync/atomic"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
)

// Func is a function. Its current signature is Result and the types of Params.
type Func struct {
	*Global
	// Defined is known before the body is read.
	Defined, Kernel, Variadic bool
	// SPIRFunc is the calling convention of a function that is no Kernel, if that is not C's.
	SPIRFunc bool
	// OnlyCalled is set on what Declare makes: nothing takes its address.
	OnlyCalled bool
	// InFragment is set on all that a pixel shader reaches, once calls have been inlined.
	InFragment bool
	Entry      Entry
	Floats     FloatNeeds

	Result             Type
	Params             []Value
	Attrs, ResultAttrs Attrs
	ParamAttrs         []Attrs
	// Intrinsic is the one that a declaration stands for.
	Intrinsic Intrinsic
	// Index is the place in Module.Funcs, or -1.
	Index int

	Body
	// Order lists the blocks that are part of the function, the entry first.
	Order           []Block
	instAttachments map[Value]Attachments
	callSites       map[Value]*CallSite
	// lender is where Body goes back to, while it is borrowed.
	lender *Body
	// signed publishes paramTypes and Result.
	signed     uint32
	paramTypes []Type
}

// Body is the memory of a function's code.
type Body struct {
	// Insts is indexed by Value; entry 0 is unused. Only those listed in a block are part of the function.
	Insts  []Inst
	Blocks []BlockInfo
	pool   []Value
	lists  []Value // backs the blocks' lists
	names  []string
	locs   []Loc
}

type BlockInfo struct {
	Insts []Value
	Name  string
	Merge Merge
}

// Merge makes a block the header of a structured construct.
type Merge struct {
	Kind            MergeKind
	Block, Continue Block
	Hint            Meta // the !llvm.loop of a loop
}

type MergeKind uint8

const (
	NoMerge MergeKind = iota
	SelectionMerge
	LoopMerge
)

// LocID is a handle of a Loc in one function. Zero is none.
type LocID uint32

// Loc is a DILocation.
type Loc struct {
	Line, Column     uint32
	Scope, InlinedAt Meta
}

// NewFunc makes g a declaration of the function type t, not yet listed in the module.
func (x *Interner) NewFunc(g *Global, t Type) *Func {
	info := x.Info(t)
	count := len(info.Fields)
	f := &Func{Global: g, Result: info.Elem, Variadic: info.Variadic, Index: -1,
		Params: make([]Value, count), ParamAttrs: make([]Attrs, count), Intrinsic: LookupIntrinsic(g.Name)}
	f.Insts = make([]Inst, count+1)
	for i, param := range info.Fields {
		f.Params[i], f.Insts[i+1] = Value(i+1), Inst{Op: Param, Type: param, Pos: g.Pos}
	}
	g.Type, g.Func = t, f
	return f
}

func (m *Module) AddFunc(f *Func) {
	f.Index = len(m.Funcs)
	m.Funcs = append(m.Funcs, f)
}

// SetFuncs replaces the module's list of functions.
func (m *Module) SetFuncs(funcs []*Func) {
	m.Funcs = funcs
	for i, f := range funcs {
		f.Index = i
	}
}

// Sign declares the types of f's result and parameters final. Other goroutines may read them from then on.
func (f *Func) Sign() {
	f.paramTypes = make([]Type, len(f.Params))
	for i, param := range f.Params {
		f.paramTypes[i] = f.Insts[param].Type
	}
	atomic.StoreUint32(&f.signed, 1)
}

func (f *Func) IsSigned() bool { return atomic.LoadUint32(&f.signed) != 0 }

// ParamTypes are those that Sign found.
func (f *Func) ParamTypes() []Type { return f.paramTypes }

// Args are an instruction's operands. They can be changed in place until an instruction is added.
func (f *Func) Args(in *Inst) []Value { return f.pool[in.at : in.at+in.count : in.at+in.count] }

// Operands is Args by handle.
func (f *Func) Operands(v Value) []Value { return f.Args(&f.Insts[v]) }

// SetOperands gives an instruction another number of operands.
func (f *Func) SetOperands(v Value, args ...Value) {
	f.Insts[v].at, f.Insts[v].count = uint32(len(f.pool)), uint32(len(args))
	f.pool = append(grow.Room(f.pool, len(args)), args...)
}

// NewInst makes an instruction that is in no block yet.
func (f *Func) NewInst(in *Inst, args []Value) Value {
	v, at := len(f.Insts), len(f.pool)
	if v == cap(f.Insts) || len(args) > cap(f.pool)-at {
		f.Insts, f.pool = grow.Room(f.Insts, 1), grow.Room(f.pool, len(args))
	}
	f.Insts = f.Insts[:v+1]
	f.pool = f.pool[:at+len(args)]
	// The caller has just stored the fields one by one, and a wider load would wait for those stores.
	made := &f.Insts[v]
	made.Op, made.Type, made.sub, made.aux, made.Flags, made.Pos = in.Op, in.Type, in.sub, in.aux, in.Flags, in.Pos
	made.Align, made.name, made.Order, made.Loc, made.Scope = in.Align, in.name, in.Order, in.Loc, in.Scope
	made.at, made.count = uint32(at), uint32(len(args))
	for i, operands := 0, f.pool[at:][:len(args)]; i < len(operands); i++ {
		operands[i] = args[i]
	}
	return Value(v)
}

// Reserve makes room for so many instructions and operands, where a reader can tell or guess.
func (f *Func) Reserve(insts, operands int) {
	f.Insts, f.lists, f.pool = grow.Room(f.Insts, insts), grow.Room(f.lists, insts), grow.Room(f.pool, operands)
}

// NewBlock makes a block that is not in Order yet.
func (f *Func) NewBlock(name string) Block {
	f.Blocks = grow.Append(f.Blocks, BlockInfo{Name: name})
	return Block(len(f.Blocks) - 1)
}

// SetBlock gives a block a copy of a list of instructions.
func (f *Func) SetBlock(b Block, insts []Value) {
	start := len(f.lists)
	f.lists = append(grow.Room(f.lists, len(insts)), insts...)
	f.Blocks[b].Insts = f.lists[start:len(f.lists):len(f.lists)]
}

// EndBlock puts a block next in Order, with all the instructions made since first.
func (f *Func) EndBlock(b Block, first Value) {
	start := len(f.lists)
	f.lists = grow.Room(f.lists, len(f.Insts)-int(first))
	for v := first; int(v) < len(f.Insts); v++ {
		f.lists = append(f.lists, v)
	}
	f.Blocks[b].Insts = f.lists[start:len(f.lists):len(f.lists)]
	f.Order = append(f.Order, b)
}

func (f *Func) Terminator(b Block) Value {
	list := f.Blocks[b].Insts
	return list[len(list)-1]
}

// Phis are the instructions at the start of a block that are phis.
func (f *Func) Phis(b Block) []Value {
	list := f.Blocks[b].Insts
	count := 0
	for count < len(list) && f.Insts[list[count]].Op == Phi {
		count++
	}
	return list[:count]
}

// All yields the instructions in order.
func (f *Func) All(yield func(Value, *Inst) bool) {
	for _, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			if !yield(v, &f.Insts[v]) {
				return
			}
		}
	}
}

func (f *Func) NameOf(v Value) string {
	if name := f.Insts[v].name; name != 0 {
		return f.names[name-1]
	}
	return ""
}

func (f *Func) SetName(v Value, name string) {
	f.Insts[v].name = 0
	if name != "" {
		f.names = append(f.names, name)
		f.Insts[v].name = uint32(len(f.names))
	}
}

func (f *Func) Loc(id LocID) Loc {
	if id == 0 {
		return Loc{}
	}
	return f.locs[id-1]
}

// NewLoc reuses the last location if it is the same, as it is for many neighbours.
func (f *Func) NewLoc(loc Loc) LocID {
	if loc.Scope == 0 {
		return 0
	}
	if len(f.locs) == 0 || f.locs[len(f.locs)-1] != loc {
		f.locs = grow.Append(f.locs, loc)
	}
	return LocID(len(f.locs))
}

func (f *Func) Attachments(v Value) Attachments {
	if f.Insts[v].Flags&attached == 0 {
		return nil
	}
	return f.instAttachments[v]
}

func (f *Func) Attach(v Value, more ...Attachment) {
	if len(more) > 0 {
		f.attach(v, more)
	}
}

func (f *Func) attach(v Value, more []Attachment) {
	if f.instAttachments == nil {
		f.instAttachments = map[Value]Attachments{}
	}
	f.instAttachments[v] = slices.Concat(f.Attachments(v), more)
	f.Insts[v].Flags |= attached
}

// LocAt is the source location of the instruction read at pos.
func (f *Func) LocAt(pos diag.Pos) Loc {
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Pos == pos && in.Loc != 0 {
			return f.Loc(in.Loc)
		}
	}
	return Loc{}
}

// TypeIn is the type of an operand of f.
func (m *Module) TypeIn(f *Func, v Value) Type {
	switch v & tagMask {
	case 0:
		return f.Insts[v].Type
	case tagConst:
		return m.Const(v).Type
	case tagMeta:
		return Metadata
	}
	return Label
}

// Indexed is the type that the indices of a GEP, after the first, or of an extractvalue lead to.
// It is zero if they do not fit t.
func (x *Interner) Indexed(t Type, indices []Value) Type {
	for _, index := range indices {
		info := x.Info(t)
		switch {
		case index.IsLiteral():
			if !info.IsAggregate() || uint64(index.Index()) >= info.Count() {
				return 0
			}
			t = info.Member(uint64(index.Index()))
		case info.Kind == KindStruct:
			field, ok := x.Unsigned(x.Uniform(index))
			if !ok || field >= info.Count() || x.Scalar(x.Const(index).Type) != I32 {
				return 0
			}
			t = info.Fields[field]
		case info.Kind == KindArray || info.Kind == KindVector:
			t = info.Elem
		default:
			return 0
		}
	}
	return t
}

// Steps tells what a GEP over t adds to its pointer: index times bytes, or bytes alone where index is zero.
func (x *Interner) Steps(t Type, indices []Value, step func(index Value, bytes uint64)) {
	for i, index := range indices {
		switch info := x.Info(t); {
		case i == 0:
			step(index, info.Size)
		case info.Kind == KindStruct:
			field, _ := x.Unsigned(x.Uniform(index))
			step(0, info.Offsets[field])
			t = info.Fields[field]
		default:
			t = info.Elem
			step(index, x.Info(t).Size)
		}
	}
}

// ConstantOffset is what a GEP over t adds to its pointer, modulo 2^64, if all its indices are constants.
func (x *Interner) ConstantOffset(t Type, indices []Value) (offset uint64, known bool) {
	known = true
	x.Steps(t, indices, func(index Value, bytes uint64) {
		n, constant := int64(1), true
		if index != 0 {
			n, constant = x.Signed(index)
		}
		offset, known = offset+uint64(n)*bytes, known && constant
	})
	return offset, known
}
