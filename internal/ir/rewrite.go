package ir

import "slices"

// Builder adds instructions to one function at a time. A worker keeps one, for its buffers.
type Builder struct {
	*Interner
	F *Func
	// Loc and Interner.Pos are given to each new instruction, and Math to each float operation.
	Loc  LocID
	Math Flags
	// Stopped is set by Stop, until the caller has removed the unreachable blocks.
	Stopped bool

	block    Block
	list     []Value // of the open block
	replaced []Value
	changed  bool
	tails    []Block
	live     []bool
	stack    []Value
	unpaid   uint64
}

func (m *Module) NewBuilder() *Builder { return &Builder{Interner: m.NewInterner()} }

// Reset makes b a new Builder for m, which may be nil, in the memory that it has.
func (b *Builder) Reset(m *Module) {
	*b.Interner = Interner{Module: m}
	*b = Builder{Interner: b.Interner, list: b.list[:0], replaced: b.replaced[:0], tails: b.tails, live: b.live, stack: b.stack}
}

func (b *Builder) TypeOf(v Value) Type { return b.Module.TypeIn(b.F, v) }

// Def is the instruction that makes v if its op is the one given, or nil. It is good until one is added.
func (b *Builder) Def(v Value, op Op) *Inst {
	if v.IsLocal() && b.F.Insts[v].Op == op {
		return &b.F.Insts[v]
	}
	return nil
}

// Emit adds an instruction to the open block.
func (b *Builder) Emit(in Inst, args ...Value) Value {
	v := b.make(&in, args)
	b.list = append(b.list, v)
	return v
}

// Make makes an instruction that the caller will put in a block.
func (b *Builder) Make(in Inst, args ...Value) Value { return b.make(&in, args) }

func (b *Builder) make(in *Inst, args []Value) Value {
	b.Spend(1 + uint64(len(args))/4)
	in.Pos, in.Loc, in.name, in.Flags = b.Pos, b.Loc, 0, in.Flags&^attached|Scaffold
	return b.F.NewInst(in, args)
}

// Spend is Charge for many small amounts.
func (b *Builder) Spend(count uint64) {
	b.unpaid += count
	if b.unpaid >= 1024 {
		b.Charge(b.Pos, b.unpaid)
		b.unpaid = 0
	}
}

// Block is the open block.
func (b *Builder) Block() Block { return b.block }

// Start closes the open block, if there is one, and opens next after it.
func (b *Builder) Start(next Block) {
	b.Close()
	b.block = next
	b.F.Order = append(b.F.Order, next)
}

// Close gives the open block the instructions added since it was opened.
func (b *Builder) Close() {
	if len(b.list) == 0 {
		return
	}
	if !slices.Equal(b.F.Blocks[b.block].Insts, b.list) {
		b.F.SetBlock(b.block, b.list)
	}
	b.list = b.list[:0]
}

// Keep adds an existing instruction to the open block.
func (b *Builder) Keep(v Value) { b.list = append(b.list, v) }

// Retract takes back what has been added to the open block since first was the next instruction.
func (b *Builder) Retract(first Value) {
	for len(b.list) > 0 && b.list[len(b.list)-1] >= first {
		b.list = b.list[:len(b.list)-1]
	}
}

// removed marks, in Builder.replaced, an instruction that went without a replacement.
const removed = ^Value(0)

// Rewrite walks f once. For each instruction visit may add code, blocks too, and returns the
// value to take its place: itself to keep it, or zero to drop it. Its operands are up to date,
// except a phi's. The visit gets a copy of the instruction; what it adds is not visited.
//
// f.Order must put each block after its dominators, and does so afterwards.
func (b *Builder) Rewrite(f *Func, visit func(v Value, in *Inst) Value) {
	b.RewriteOnly(f, AllOps, visit)
}

// RewriteOnly is Rewrite that keeps the instructions of other operations without a visit.
func (b *Builder) RewriteOnly(f *Func, ops OpSet, visit func(v Value, in *Inst) Value) {
	b.F, b.list = f, b.list[:0]
	b.replaced = Zeroed(b.replaced, len(f.Insts))
	b.tails = Zeroed(b.tails, len(f.Blocks))
	order := f.Order
	f.Order = make([]Block, 0, len(order))
	b.changed = false
	var in Inst
	for _, block := range order {
		b.Poll()
		b.Start(block)
		for _, v := range f.Blocks[block].Insts {
			own := &f.Insts[v]
			if b.changed && own.Op != Phi {
				b.resolveAll(f.Args(own))
			}
			if !ops.Has(own.Op) {
				b.list = append(b.list, v)
				continue
			}
			in = *own
			b.Pos, b.Loc, b.Math = in.Pos, in.Loc, in.Flags&FastMath
			fresh := Value(len(f.Insts))
			switch result := visit(v, &in); result {
			case v:
				b.list = append(b.list, v)
			case 0:
				b.replaced[v], b.changed = removed, true
			default:
				b.replaced[v], b.changed = result, true
				if result.IsLocal() && result >= fresh {
					b.Inherit(result, v)
				}
			}
		}
		b.tails[block] = b.block
	}
	b.Close()
	b.Math = 0
	// A phi in a block made here names its predecessors as they are; the others name them as they were.
	for _, block := range order {
		for _, phi := range f.Phis(block) {
			args := f.Operands(phi)
			b.resolveAll(args)
			for i := 1; i < len(args); i += 2 {
				args[i] = b.tails[args[i].Block()].Value()
			}
		}
	}
}

func (b *Builder) resolveAll(args []Value) {
	replaced := b.replaced
	for i, arg := range args {
		if int(arg) < len(replaced) && replaced[arg] != 0 {
			args[i] = b.Resolve(arg)
		}
	}
}

// Resolve is what stands for v in the current or the last Rewrite.
func (b *Builder) Resolve(v Value) Value {
	switch {
	case int(v) >= len(b.replaced) || b.replaced[v] == 0:
		return v
	case b.replaced[v] == removed:
		return b.Poison(b.TypeOf(v))
	}
	return b.replaced[v]
}

// Inherit gives heir the name and attachments of the instruction that it replaces.
func (b *Builder) Inherit(heir, from Value) {
	f := b.F
	if in := &f.Insts[heir]; in.Flags&Scaffold != 0 {
		in.name, in.Flags = f.Insts[from].name, in.Flags&^Scaffold|f.Insts[from].Flags&Scaffold
		f.Attach(heir, f.Attachments(from)...)
	}
}

// Prepend puts instructions that are in no block at the start of one that is not open.
func (f *Func) Prepend(block Block, insts ...Value) {
	f.Blocks[block].Insts = slices.Insert(slices.Clip(f.Blocks[block].Insts), len(f.Phis(block)), insts...)
}

// Before runs build to add code before the terminator of a block, outside a Rewrite. It may add no block.
func (b *Builder) Before(f *Func, block Block, build func()) {
	list := f.Blocks[block].Insts
	last := list[len(list)-1]
	b.F, b.Pos, b.Loc, b.list = f, f.Insts[last].Pos, f.Insts[last].Loc, b.list[:0]
	build()
	if len(b.list) > 0 {
		// The list grows in memory of its own from here on, so that many additions stay cheap.
		f.Blocks[block].Insts = append(append(list[:len(list)-1], b.list...), last)
		b.list = b.list[:0]
	}
}

// Filter keeps the instructions for which keep is true.
func (f *Func) Filter(keep func(Value, *Inst) bool) {
	for _, block := range f.Order {
		list := f.Blocks[block].Insts
		kept := list[:0]
		for _, v := range list {
			if keep(v, &f.Insts[v]) {
				kept = append(kept, v)
			}
		}
		f.Blocks[block].Insts = kept
	}
}

// RemoveDead removes the instructions without effect that nothing needs: all of them, or only scaffolding.
func (b *Builder) RemoveDead(f *Func, all bool) {
	b.live = Zeroed(b.live, len(f.Insts))
	live, stack := b.live, b.stack[:0]
	needed := func(in *Inst) bool { return !in.Op.IsDebug() && (!all && in.Flags&Scaffold == 0 || in.HasEffect()) }
	for _, param := range f.Params {
		live[param] = true
	}
	for v, in := range f.All {
		if !needed(in) {
			continue
		}
		live[v] = true
		for stack = append(stack, v); len(stack) > 0; {
			args := f.Operands(stack[len(stack)-1])
			stack = stack[:len(stack)-1]
			for _, arg := range args {
				if arg.IsLocal() && !live[arg] {
					live[arg] = true
					stack = append(stack, arg)
				}
			}
		}
	}
	b.stack = stack
	f.Filter(func(v Value, in *Inst) bool {
		if !in.Op.IsDebug() {
			return live[v]
		}
		if args := f.Args(in); args[0].IsLocal() && !live[args[0]] {
			args[0] = b.Poison(I32)
		}
		return true
	})
}

// Zeroed returns a side table of n zeros, in the memory of an old one if that is large enough.
func Zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, max(n, 2*cap(old)))
	}
	clear(old[:n])
	return old[:n]
}
