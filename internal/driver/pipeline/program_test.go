package pipeline_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

// numeric is a scalar or vector type of a random program.
type numeric struct {
	lanes, bits int
	float       bool
}

func (n numeric) lane() numeric { return numeric{0, n.bits, n.float} }

func (n numeric) String() string {
	switch {
	case n.lanes > 0:
		return fmt.Sprintf("<%d x %v>", n.lanes, n.lane())
	case n.float:
		return map[int]string{32: "float", 64: "double"}[n.bits]
	}
	return fmt.Sprint("i", n.bits)
}

func (n numeric) constant(value int) string {
	text := fmt.Sprint(value)
	if n.float {
		text += ".0"
	}
	if n.lanes > 0 {
		return fmt.Sprintf("splat (%v %s)", n.lane(), text)
	}
	return text
}

var word, long = numeric{0, 32, false}, numeric{0, 64, false}

// program writes functions without undefined behaviour, each of which takes an i64 and gives a hash of all that it computes.
type program struct {
	*rand.Rand
	text             strings.Builder
	functions, names int
	block            string
	// values are those that dominate the place of writing.
	values map[numeric][]string
}

func choose[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func (p *program) fresh() string {
	p.names++
	return fmt.Sprint("n", p.names)
}

func (p *program) inst(format string, args ...any) string {
	name := "%" + p.fresh()
	p.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (p *program) label(name string) {
	p.block = name
	p.line("%s:", name)
}

func randomProgram(seed uint64, functions int) string {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 0))}
	p.line(`target triple = "spirv64"
		%%record = type { i8, i64, [4 x i16] }
		@table = internal addrspace(2) constant [4 x i32] [i32 -7, i32 65536, i32 0, i32 2147483647]`)
	for ; p.functions < functions; p.functions++ {
		p.values = map[numeric][]string{long: {"%input"}}
		p.line("define spir_func i64 @f%d(i64 %%input) {", p.functions)
		p.label("entry")
		p.line("%%hash = alloca i64\n%%records = alloca [4 x %%record]")
		p.line("store i64 %%input, ptr %%hash\nstore [4 x %%record] zeroinitializer, ptr %%records")
		p.statements(2)
		p.line("ret i64 %s\n}", p.inst("load i64, ptr %%hash"))
	}
	return p.text.String()
}

func (p *program) anyType() numeric {
	if p.IntN(4) == 0 {
		return numeric{choose(p, 0, 0, 2, 4), choose(p, 32, 64), true}
	}
	return numeric{choose(p, 0, 0, 0, 2, 3, 4, 8), choose(p, 8, 16, 32, 32, 64), false}
}

// value is one that exists, a constant, or bits of the hash.
func (p *program) value(t numeric) string {
	switch known := p.values[t]; {
	case len(known) > 0 && p.IntN(4) > 0:
		return choose(p, known...)
	case p.IntN(4) == 0:
		return t.constant(choose(p, 0, 1, -1, 127, -128, 37))
	case t.float:
		from := numeric{t.lanes, 16, false}
		return p.inst("%s %v %s to %v", choose(p, "sitofp", "uitofp"), from, p.value(from), t)
	case t.lanes > 0:
		v := "poison"
		for i := range t.lanes {
			v = p.inst("insertelement %v %s, %v %s, i32 %d", t, v, t.lane(), p.value(t.lane()), i)
		}
		return v
	}
	return p.resize(p.inst("lshr i64 %s, %d", p.inst("load i64, ptr %%hash"), p.IntN(8)), long, t)
}

func (p *program) resize(v string, from, to numeric) string {
	switch {
	case from.bits == to.bits:
		return v
	case from.bits > to.bits:
		return p.inst("trunc %v %s to %v", from, v, to)
	}
	return p.inst("%s %v %s to %v", choose(p, "zext", "sext"), from, v, to)
}

// keep makes a value count. A float counts as an integer, so that the bits of a NaN do not.
func (p *program) keep(t numeric, v string) {
	p.values[t] = append(p.values[t][:len(p.values[t]):len(p.values[t])], v)
	if whole := (numeric{t.lanes, 32, false}); t.float {
		t, v = whole, p.inst("call %v @llvm.%s.sat(%v %s)", whole, choose(p, "fptosi", "fptoui"), t, v)
	}
	for i := range max(t.lanes, 1) {
		lane := v
		if t.lanes > 0 {
			lane = p.inst("extractelement %v %s, i32 %d", t, v, i)
		}
		spread := p.inst("mul i64 %s, 6364136223846793005", p.inst("load i64, ptr %%hash"))
		sum := p.inst("add i64 %s, %s", spread, p.resize(lane, t.lane(), long))
		p.line("store i64 %s, ptr %%hash", p.inst("xor i64 %s, %s", sum, p.inst("lshr i64 %s, 29", sum)))
	}
}

func (p *program) condition(t numeric) string {
	if t.float {
		return p.inst("fcmp %s %v %s, %s", choose(p, "oeq", "olt", "oge", "one", "ord", "uno", "ueq", "ugt", "ule", "une"), t, p.value(t), p.value(t))
	}
	return p.inst("icmp %s %v %s, %s", choose(p, "eq", "ne", "ult", "uge", "ugt", "slt", "sle", "sgt"), t, p.value(t), p.value(t))
}

func (p *program) expression(t numeric) string {
	x, y := p.value(t), p.value(t)
	switch kind := p.IntN(10); {
	case kind == 0:
		return p.inst("select %v %s, %v %s, %[3]v %[5]s", numeric{t.lanes, 1, false}, p.condition(t), t, x, y)
	case kind == 1 && t.lanes > 0:
		mask := make([]string, t.lanes)
		for i := range mask {
			mask[i] = fmt.Sprint("i32 ", p.IntN(2*t.lanes))
		}
		return p.inst("shufflevector %v %s, %[1]v %[3]s, <%d x i32> <%s>", t, x, y, t.lanes, strings.Join(mask, ", "))
	case t.float && kind < 4:
		return p.inst("call %v @llvm.%s(%[1]v %[3]s)", t, choose(p, "fabs", "floor", "trunc"), x)
	case t.float:
		return p.inst("%s %v %s, %s", choose(p, "fadd", "fsub", "fmul", "fdiv"), t, x, y)
	case kind == 2:
		from := numeric{t.lanes, choose(p, 8, 16, 32, 64), false}
		return p.resize(p.value(from), from, t)
	case kind == 3:
		return p.inst("%s %v %s, %s", choose(p, "shl", "lshr", "ashr"), t, x, p.inst("and %v %s, %s", t, y, t.constant(t.bits-1)))
	case kind == 4:
		// The divisor is neither 0 nor -1.
		divisor := p.inst("and %v %s, %s", t, p.inst("or %v %s, %s", t, y, t.constant(2)), t.constant(-2))
		return p.inst("%s %v %s, %s", choose(p, "udiv", "sdiv", "urem", "srem"), t, x, divisor)
	case kind == 5:
		return p.inst("call %v @llvm.%s(%[1]v %[3]s, %[1]v %[4]s)", t, choose(p, "smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"), x, y)
	case kind == 6:
		return p.inst("call %v @llvm.%s(%[1]v %[3]s, i1 false)", t, choose(p, "abs", "ctlz", "cttz"), x)
	case kind == 7:
		return p.inst("call %v @llvm.%s(%[1]v %[3]s)", t, choose(p, "ctpop", "bitreverse"), x)
	}
	return p.inst("%s %v %s, %s", choose(p, "add", "sub", "mul", "and", "or", "xor"), t, x, y)
}

func (p *program) statements(depth int) {
	for range 2 + 2*depth {
		switch kind := p.IntN(12); {
		case kind == 0 && depth > 0:
			p.branch(depth - 1)
		case kind == 1 && depth > 0:
			p.loop(depth - 1)
		case kind == 2 && depth == 2 && p.functions > 0:
			p.keep(long, p.inst("call spir_func i64 @f%d(i64 %s)", p.IntN(min(p.functions, 3)), p.value(long)))
		case kind == 3:
			p.memory()
		default:
			t := p.anyType()
			p.keep(t, p.expression(t))
		}
	}
}

func (p *program) memory() {
	index := func() string { return p.inst("and i32 %s, 3", p.value(word)) }
	field := p.IntN(3)
	t, path := numeric{0, [...]int{8, 64, 16}[field], false}, fmt.Sprint("i32 ", field)
	if field == 2 {
		path += ", i32 " + index()
	}
	place := func() string {
		return p.inst("getelementptr inbounds [4 x %%record], ptr %%records, i32 0, i32 %s, %s", index(), path)
	}
	p.line("store %v %s, ptr %s", t, p.value(t), place())
	p.line("store %%record %s, ptr %%records", p.inst("load %%record, ptr %s", p.inst("getelementptr %%record, ptr %%records, i32 %s", index())))
	p.keep(t, p.inst("load %v, ptr %s", t, place()))
	p.keep(word, p.inst("load i32, ptr addrspace(2) %s", p.inst("getelementptr i32, ptr addrspace(2) @table, i32 %s", index())))
}

// branch has two arms. A switch also goes straight to their join, by two edges.
func (p *program) branch(depth int) {
	t, arms, join := p.anyType(), []string{p.fresh(), p.fresh()}, p.fresh()
	var incoming []string
	if p.IntN(2) == 0 {
		p.line("br i1 %s, label %%%s, label %%%s", p.condition(p.anyType().lane()), arms[0], arms[1])
	} else {
		edge := fmt.Sprintf("[ %s, %%%s ]", p.value(t), p.block)
		incoming = append(incoming, edge, edge)
		p.line("switch i64 %s, label %%%s [ i64 -1, label %%%s i64 0, label %%%s i64 2, label %%%[4]s ]",
			p.inst("srem i64 %s, 3", p.value(long)), arms[0], arms[1], join)
	}
	outer := p.values
	for _, arm := range arms {
		p.values = maps.Clone(outer)
		p.label(arm)
		p.statements(depth)
		incoming = append(incoming, fmt.Sprintf("[ %s, %%%s ]", p.value(t), p.block))
		p.line("br label %%%s", join)
	}
	p.values = outer
	p.label(join)
	p.keep(t, p.inst("phi %v %s", t, strings.Join(incoming, ", ")))
}

func (p *program) loop(depth int) {
	before, head, latch, after, next := p.block, p.fresh(), p.fresh(), p.fresh(), p.fresh()
	p.line("br label %%%s", head)
	p.label(head)
	count := p.inst("phi i32 [ 0, %%%s ], [ %%%s, %%%s ]", before, next, latch)
	p.keep(word, count)
	p.statements(depth)
	p.line("br label %%%s", latch)
	p.label(latch)
	p.line("%%%s = add nuw nsw i32 %s, 1", next, count)
	p.line("br i1 %s, label %%%s, label %%%s", p.inst("icmp ult i32 %%%s, %d", next, 1+p.IntN(4)), head, after)
	p.label(after)
}
