package ir

func (b *Builder) Branch(to Block) { b.Emit(Inst{Op: Br, Type: Void}, to.Value()) }

func (b *Builder) BranchIf(condition Value, yes, no Block) Value {
	return b.Emit(Inst{Op: CondBr, Type: Void}, condition, yes.Value(), no.Value())
}

// Stop ends the open block with unreachable or a return. What follows goes to a block that nothing branches to.
func (b *Builder) Stop(op Op, args ...Value) {
	b.Emit(Inst{Op: op, Type: Void}, args...)
	b.Start(b.F.NewBlock(""))
	b.Stopped = true
}

// If runs one of two pieces of code, and gives the value of the one that ran if they have values.
// Either may be nil if they have none.
func (b *Builder) If(condition Value, then, otherwise func() Value) Value {
	arms := [...]func() Value{otherwise, then}
	if known, ok := b.Unsigned(condition); ok {
		if arms[known] == nil {
			return 0
		}
		return arms[known]()
	}
	join := b.F.NewBlock("")
	targets := [...]Block{join, join}
	for i, arm := range arms {
		if arm != nil {
			targets[i] = b.F.NewBlock("")
		}
	}
	b.BranchIf(condition, targets[1], targets[0])
	var incoming []Value
	for i := 1; i >= 0; i-- {
		if arms[i] == nil {
			continue
		}
		b.Start(targets[i])
		if result := arms[i](); result != 0 && b.TypeOf(result) != Void {
			incoming = append(incoming, result, b.block.Value())
		}
		b.Branch(join)
	}
	b.Start(join)
	if len(incoming) < 4 {
		return 0
	}
	return b.Emit(Inst{Op: Phi, Type: b.TypeOf(incoming[0])}, incoming...)
}

// Loop runs body at least once. It takes the state and returns the next, and whether to go round again.
// The result is the last state.
func (b *Builder) Loop(initial []Value, body func(state []Value) (next []Value, again Value)) []Value {
	before, head, after := b.block, b.F.NewBlock(""), b.F.NewBlock("")
	b.Branch(head)
	b.Start(head)
	state := make([]Value, len(initial))
	for i, first := range initial {
		state[i] = b.Emit(Inst{Op: Phi, Type: b.TypeOf(first)}, first, before.Value(), 0, 0)
	}
	next, again := body(state)
	for i, phi := range state {
		args := b.F.Operands(phi)
		args[2], args[3] = next[i], b.block.Value()
	}
	b.BranchIf(again, head, after)
	b.Start(after)
	return next
}

// Count runs body for each index below count, an integer that may be zero.
func (b *Builder) Count(count Value, body func(index Value)) {
	b.If(b.Test(NE, count, 0), func() Value {
		b.Loop([]Value{b.Zero(b.TypeOf(count))}, func(state []Value) ([]Value, Value) {
			body(state[0])
			next := b.With(Add, state[0], 1)
			return []Value{next}, b.Compare(ULT, next, count)
		})
		return 0
	}, nil)
}
