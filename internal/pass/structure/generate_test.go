package structure_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// program writes a function as clang does without optimization. Every block that runs mixes its number
// into the variable trace, which is the result, and branches depend on that.
type program struct {
	*rand.Rand
	text   strings.Builder
	values int
}

const variables = 4

const prelude = `target triple = "spirv1.6-unknown-vulkan1.3-compute"
declare token @llvm.experimental.convergence.anchor()
define internal i32 @observe(i32 %x) convergent {
  %y = xor i32 %x, 21
  ret i32 %y
}
`

const hints = `!0 = !{!"hlsl.controlflow.hint", i32 1}` + "\n"

func (p *program) line(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func (p *program) value(format string, args ...any) string {
	p.values++
	name := fmt.Sprintf("%%v%d", p.values)
	p.line("  %s = "+format, append([]any{name}, args...)...)
	return name
}

func (p *program) begin(name string) {
	p.line("define i32 @%s(i32 %%seed) convergent {\nentry:", name)
	p.line("  %%trace = alloca i32\n  store i32 %%seed, ptr %%trace\n  %%fuel = alloca i32\n  store i32 200, ptr %%fuel")
	for i := range variables {
		p.line("  %%x%d = alloca i32\n  store i32 %d, ptr %%x%[1]d", i, i)
	}
}

// work is the body of a block. It gives some bits to branch on, which are zero once the fuel is used up.
func (p *program) work(block int, convergent bool) (bits string) {
	trace := p.value("add i32 %s, %d", p.value("mul i32 %s, 1664525", p.value("load i32, ptr %%trace")), 2*block+1013904223)
	switch x := p.IntN(variables); p.IntN(4) {
	case 0:
		p.line("  store i32 %s, ptr %%x%d", trace, x)
	case 1:
		trace = p.value("xor i32 %s, %s", trace, p.value("load i32, ptr %%x%d", x))
	}
	if convergent {
		trace = p.value("call i32 @observe(i32 %s)", trace)
	}
	p.line("  store i32 %s, ptr %%trace", trace)
	fuel := p.value("sub i32 %s, 1", p.value("load i32, ptr %%fuel"))
	p.line("  store i32 %s, ptr %%fuel", fuel)
	return p.value("select i1 %s, i32 %s, i32 0", p.value("icmp sgt i32 %s, 0", fuel), p.value("lshr i32 %s, 29", trace))
}

func (p *program) ret() { p.line("  ret i32 %s", p.value("load i32, ptr %%trace")) }

// branch goes to the first target if bits are zero.
func (p *program) branch(bits string, targets ...int) {
	hint := ""
	if p.IntN(10) == 0 {
		hint = ", !hlsl.controlflow.hint !0"
	}
	switch {
	case len(targets) == 1:
		p.line("  br label %%b%d", targets[0])
	case len(targets) > 2:
		p.line("  switch i32 %s, label %%b%d [", bits, targets[0])
		for i, target := range targets[1:] {
			p.line("    i32 %d, label %%b%d", i+1, target)
		}
		p.line("  ]%s", hint)
	case p.IntN(2) == 0:
		p.line("  br i1 %s, label %%b%d, label %%b%d%s", p.value("icmp ult i32 %s, 4", bits), targets[0], targets[1], hint)
	default:
		p.line("  br i1 %s, label %%b%d, label %%b%d%s", p.value("icmp uge i32 %s, 4", bits), targets[1], targets[0], hint)
	}
}

// graph is a function of so many blocks with any edges. The first edge of each block leads forwards, so it ends.
func graph(name string, seed uint64, blocks int) string {
	p := program{Rand: rand.New(rand.NewPCG(seed, 1))}
	reach, backwards, convergent := 2+p.IntN(1<<p.IntN(7)), p.IntN(40), p.IntN(3)*p.IntN(20)
	p.begin(name)
	p.line("  br label %%b0")
	var tokens []int
	for b := range blocks {
		p.line("b%d:", b)
		if p.IntN(100) < convergent {
			p.line("  %%t%d = call token @llvm.experimental.convergence.anchor()", b)
			tokens = append(tokens, b)
		}
		bits := p.work(b, p.IntN(100) < convergent)
		if len(tokens) > 0 && p.IntN(4) == 0 {
			p.value(`call i32 @observe(i32 0) [ "convergencectrl"(token %%t%d) ]`, tokens[max(0, len(tokens)-1-p.IntN(3))])
		}
		if b == blocks-1 {
			p.ret()
			break
		}
		// The second edge keeps the next block reachable.
		forwards := func() int { return min(b+1+p.IntN(reach), blocks-1) }
		targets := []int{forwards(), b + 1}[:1+min(1, p.IntN(12))]
		if len(targets) == 1 || p.IntN(2) == 0 {
			targets[0] = b + 1
			targets = targets[:1]
		}
		for range []int{0, 0, 0, 1, 1, 1, 1, 3}[p.IntN(8)] {
			if p.IntN(100) < backwards {
				targets = append(targets, max(0, b-p.IntN(reach)))
			} else if p.IntN(20) > 0 {
				targets = append(targets, forwards())
			} else {
				targets = append(targets, blocks+b)
			}
		}
		p.branch(bits, targets...)
		p.line("b%d:", blocks+b)
		p.ret()
	}
	p.line("}")
	return p.text.String()
}

// nest writes what a language without goto has: if, loops, switch, break, continue and return.
type nest struct {
	program
	blocks, limit int
}

// exits are the targets of break and continue, or zero.
type exits struct{ leave, again int }

func structured(name string, seed uint64, blocks int) string {
	n := nest{program: program{Rand: rand.New(rand.NewPCG(seed, 2))}, limit: blocks}
	n.begin(name)
	for n.blocks < blocks {
		n.statement(exits{}, 0)
	}
	n.ret()
	n.line("}")
	return n.text.String()
}

func (n *nest) block() int {
	n.blocks++
	return n.blocks
}

func (n *nest) start(b int) { n.line("b%d:", b) }

func (n *nest) jump(to, next int) {
	n.branch("", to)
	n.start(next)
}

// body writes statements, and then goes to the block after, or out of it.
func (n *nest) body(in exits, depth, after int, mayLeave bool) {
	n.work(n.blocks, false)
	for range n.IntN(3) {
		if depth < 5 && n.blocks < n.limit {
			n.statement(in, depth+1)
		}
	}
	switch kind := n.IntN(10); {
	case !mayLeave:
	case kind < 2 && in.leave != 0:
		after = in.leave
	case kind == 2 && in.again != 0:
		after = in.again
	case kind == 3:
		n.ret()
		return
	}
	n.branch("", after)
}

func (n *nest) statement(in exits, depth int) {
	first, after := n.block(), n.block()
	switch kind := n.IntN(6); kind {
	case 0, 1, 2:
		otherwise := after
		if kind == 2 {
			otherwise = n.block()
		}
		n.branch(n.work(first, false), otherwise, first)
		n.start(first)
		n.body(in, depth, after, true)
		if kind == 2 {
			n.start(otherwise)
			n.body(in, depth, after, false)
		}
	case 3: // for
		body, step := n.block(), n.block()
		n.jump(first, first)
		n.branch(n.work(first, false), after, body)
		n.start(body)
		n.body(exits{after, step}, depth, step, false)
		n.start(step)
		n.work(step, false)
		n.branch("", first)
	case 4: // do
		test := n.block()
		n.jump(first, first)
		n.body(exits{after, test}, depth, test, false)
		n.start(test)
		fmt.Fprintf(&n.text, "  br i1 %s, label %%b%d, label %%b%d\n", n.value("icmp uge i32 %s, 4", n.work(test, false)), first, after)
	default:
		cases := []int{first, n.block(), n.block(), after}
		n.branch(n.work(first, false), after, cases[0], cases[1], cases[2], cases[n.IntN(3)])
		for i, c := range cases[:3] {
			n.start(c)
			n.body(exits{after, in.again}, depth, []int{after, cases[i+1]}[n.IntN(2)], true)
		}
	}
	n.start(after)
}

var tokenText = regexp.MustCompile(`(?m)^.*anchor\(\)$| \[ "convergencectrl".*$`)

// runnable is a module with a main that prints what each named function gives for a few seeds.
// It has no tokens, as LLVM refuses most of those that graph writes.
func runnable(module string, names []string) string {
	text := tokenText.ReplaceAllString(module, "") +
		"declare i32 @printf(ptr, ...)\n@format = constant [13 x i8] c\"%x %x %x %x\\0A\\00\"\ndefine i32 @main() {\n"
	for _, name := range names {
		results := ""
		for seed := range 4 {
			text += fmt.Sprintf("  %%%s.%d = call i32 @%[1]s(i32 %[2]d)\n", name, seed)
			results += fmt.Sprintf(", i32 %%%s.%d", name, seed)
		}
		text += "  call i32 (ptr, ...) @printf(ptr @format" + results + ")\n"
	}
	return text + "  ret i32 0\n}\n"
}
