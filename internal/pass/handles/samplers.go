package handles

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/pass/unify"
)

// SPIR 1.2 has a sampler as an integer. One that comes from the host or from another module has no bits to read,
// so it and all the integers that it meets become samplers. Any other stays an integer up to its use.

func isWord(t ir.Type) bool { return t == ir.I32 || t == ir.I64 }

// takesWordAsSampler is for parameter i of a builtin or a kernel.
func (h *Pass) takesWordAsSampler(f *ir.Func, i int) bool {
	if !isWord(f.Insts[f.Params[i]].Type) {
		return false
	}
	if b := h.builtins[f.Index]; b != nil {
		return b.TakesSampler(i)
	}
	return f.Kernel && kernelArgType(h.x, f, i) == "sampler_t"
}

func (h *Pass) hasWordSamplers() bool {
	for _, f := range h.x.Funcs {
		for i := range f.Params {
			if h.takesWordAsSampler(f, i) {
				return true
			}
		}
	}
	return false
}

// samplerClasses finds those that must become samplers.
func (h *Pass) samplerClasses(c *unify.Classes) map[unify.Class]bool {
	sampled, foreign := map[unify.Class]bool{}, map[unify.Class]bool{}
	for _, f := range h.x.Funcs {
		for _, in := range f.All {
			args := f.Args(in)
			if in.Op != ir.Call || !h.isBuiltin(h.x.FuncOf(args[0])) {
				continue
			}
			for i, arg := range args[1:] {
				if h.builtins[h.x.FuncOf(args[0]).Index].TakesSampler(i) {
					sampled[c.Of(f, arg)] = true
				}
			}
		}
	}
	for _, f := range h.x.Funcs {
		for i, param := range f.Params {
			class := c.Of(f, param)
			if class != unify.None && !h.isBuiltin(f) && (f.Kernel || !f.Linkage.IsLocal()) && (sampled[class] || h.takesWordAsSampler(f, i)) {
				foreign[class] = true
			}
		}
	}
	return foreign
}

func (h *Pass) typeWordSamplers(l builtin.Lowerer) {
	c := unify.Analyze(h.x, unify.Options{Counts: isWord, Builtin: h.isBuiltin})
	samplers := h.samplerClasses(c)
	// A class is told by a value's type, so no type changes until all have been looked up.
	plans := make([]samplerPlan, len(h.x.Funcs))
	for i, f := range h.x.Funcs {
		plans[i] = h.planSamplers(c, samplers, f)
	}
	for i, f := range h.x.Funcs {
		plans[i].carryOut(l, f)
	}
	unify.Resign(h.x)
}

// samplerPlan is what changes in one function.
type samplerPlan struct {
	result bool
	// passed are values that only hand a sampler on, slots the variables that hold one, and computed the bits that become one.
	passed, slots []ir.Value
	computed      map[ir.Value]bool
	literals      []operand
}

type operand struct {
	user  ir.Value
	index int
}

func (h *Pass) planSamplers(c *unify.Classes, samplers map[unify.Class]bool, f *ir.Func) samplerPlan {
	p := samplerPlan{result: samplers[c.Result(f)], computed: map[ir.Value]bool{}}
	for _, param := range f.Params {
		if samplers[c.Of(f, param)] {
			p.passed = append(p.passed, param)
		}
	}
	for v, in := range f.All {
		args := f.Args(in)
		switch {
		case samplers[c.Slot(f, v)]:
			p.slots = append(p.slots, v)
		case !samplers[c.Of(f, v)]:
		case in.Op == ir.Phi || in.Op == ir.Select || in.Op == ir.Freeze || in.Op == ir.Load && c.Slot(f, args[0]) != unify.None,
			in.Op == ir.Call && h.x.FuncOf(args[0]) != nil && !h.isBuiltin(h.x.FuncOf(args[0])):
			p.passed = append(p.passed, v)
		default:
			p.computed[v] = true
		}
		for i, arg := range args {
			if arg.IsConst() && isWord(h.x.Const(arg).Type) && samplers[c.Partner(f, v, i)] {
				p.literals = append(p.literals, operand{v, i})
			}
		}
	}
	return p
}

func (p *samplerPlan) carryOut(l builtin.Lowerer, f *ir.Func) {
	sampler := l.Target(abi.SamplerType, nil)
	if p.result {
		f.Result = sampler
	}
	for _, v := range p.passed {
		f.Insts[v].Type = sampler
	}
	for _, v := range p.slots {
		f.Insts[v].SetElem(sampler)
		f.Insts[v].Align = l.AlignOf(sampler)
	}
	if len(p.computed)+len(p.literals) == 0 {
		return
	}
	literals := p.literals
	l.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		// They all come before the first instruction, as a phi may be their user.
		for ; len(literals) > 0; literals = literals[1:] {
			user, i := literals[0].user, literals[0].index
			made := l.Undef(sampler)
			if bits := f.Operands(user)[i]; !l.IsUndef(bits) {
				made = l.Sampler(bits)
			}
			f.Operands(user)[i] = made
		}
		if p.computed[v] {
			return l.Sampler(l.Emit(*in, f.Args(in)...))
		}
		return v
	})
}
