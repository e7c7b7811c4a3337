package ir

// The folds are those that keep expansions small: most limbs, lanes and offsets are constants.
// Each returns zero when it knows nothing.

func (b *Builder) foldBinary(op Op, x, y Value) Value {
	if !x.IsConst() && !y.IsConst() {
		return 0
	}
	if !x.IsConst() && op.IsShift() && b.Const(y).Bits != 0 {
		return 0
	}
	t := b.TypeOf(x)
	if !y.IsConst() && (op == Add || op == Mul || op.IsBitwise()) {
		x, y = y, x
	}
	switch {
	case b.IsZero(y) && (op == Mul || op == And):
		return y
	case b.IsZero(y) && (op == Add || op == Sub || op.IsShift() || op.IsBitwise()):
		return x
	case b.IsZero(x) && (op == Add || op == Or || op == Xor):
		return y
	case b.IsZero(x) && op != Sub:
		return x
	}
	bits := b.Bits(t)
	right, known := b.Signed(b.Uniform(y))
	switch {
	case !known || bits > 64:
		return 0
	case right == 1 && (op == Mul || op == UDiv), right == -1 && op == And:
		return x
	case right == -1 && op == Or:
		return y
	}
	left, known := b.Signed(b.Uniform(x))
	if !known {
		return 0
	}
	if result, ok := evaluate(op, left, right, bits); ok {
		return b.Int(t, result)
	}
	return 0
}

func evaluate(op Op, x, y int64, bits uint32) (int64, bool) {
	mask := uint64(1)<<bits - 1
	left, right := uint64(x)&mask, uint64(y)&mask
	if op.IsDivision() && y == 0 || op.IsShift() && right >= uint64(bits) {
		return 0, false
	}
	switch op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case UDiv:
		return int64(left / right), true
	case SDiv:
		return x / y, true
	case URem:
		return int64(left % right), true
	case SRem:
		return x % y, true
	case Shl:
		return x << right, true
	case LShr:
		return int64(left >> right), true
	case AShr:
		return x >> right, true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	}
	return x ^ y, true
}

func (b *Builder) foldCompare(p Pred, x, y Value) (result, known bool) {
	if b.IsZero(y) && (p == ULT || p == UGE) {
		return p == UGE, true
	}
	left, leftKnown := b.Signed(b.Uniform(x))
	right, rightKnown := b.Signed(b.Uniform(y))
	if !leftKnown || !rightKnown {
		return false, false
	}
	less := left < right
	if !p.IsSigned() {
		less = uint64(left) < uint64(right)
	}
	switch p.Unsigned() {
	case EQ:
		return left == right, true
	case NE:
		return left != right, true
	case UGT:
		return !less && left != right, true
	case UGE:
		return !less, true
	case ULT:
		return less, true
	}
	return less || left == right, true
}

func (b *Builder) foldCast(op Op, x Value, to Type) Value {
	if !x.IsConst() {
		// An extension that is cut back is what it was.
		if in := &b.F.Insts[x]; op == Trunc && (in.Op == ZExt || in.Op == SExt) && b.TypeOf(b.F.Args(in)[0]) == to {
			return b.F.Args(in)[0]
		}
		return 0
	}
	lane := b.Uniform(x)
	if lane == 0 {
		return 0
	}
	switch c := b.Const(lane); {
	case c.Kind == ConstPoison:
		return b.Poison(to)
	case op == Bitcast && b.Bits(to) == b.Bits(c.Type) && c.Kind == ConstFloat && b.ScalarKind(to) == KindInt:
		return b.Int(to, int64(c.Bits))
	case op == Bitcast && b.Bits(to) == b.Bits(c.Type) && c.Kind == ConstInt && b.ScalarKind(to) == KindFloat:
		return b.FloatBits(to, c.Bits)
	case !op.IsIntCast() || !c.Kind.IsInt():
		return 0
	case c.Kind == ConstInt && op == SExt:
		n, _ := b.Signed(lane)
		return b.Int(to, n)
	case c.Kind == ConstInt && b.Bits(to) <= 64:
		return b.Int(to, int64(c.Bits))
	case op != SExt:
		return b.BigInt(to, c.Big())
	}
	return 0
}

// foldMember looks through the instructions that put x together.
func (b *Builder) foldMember(x Value, i int) Value {
	// The bound keeps a long chain of insertions from costing its square.
	for range 32 {
		if !x.IsLocal() {
			return b.Element(x, uint64(i))
		}
		in := &b.F.Insts[x]
		args := b.F.Args(in)
		var at uint64
		switch {
		case in.Op == Construct:
			return args[i]
		case in.Op == InsertValue:
			at = uint64(args[2].Index())
			if at == uint64(i) && len(args) > 3 {
				return 0
			}
		case in.Op == InsertElement:
			var known bool
			at, known = b.Unsigned(args[2])
			if !known {
				return 0
			}
		default:
			return 0
		}
		if at == uint64(i) {
			return args[1]
		}
		x = args[0]
	}
	return 0
}
