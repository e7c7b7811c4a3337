package adapt

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
)

// recipe is the types that a call must have, and what to write for it. The zero value stands for none.
type recipe struct {
	signature ir.Signature
	// lower returns the result, or any value if there is none. Zero says that the call does not fit.
	lower func(c *call) ir.Value
}

// call is one call of a function that has a recipe.
type call struct {
	*body
	name   string
	args   []ir.Value
	result ir.Type
}

// body is the work on one function.
type body struct {
	*adapter
	// launch has the values that stand for AMDGPU's tables of the launch, and messages those for unfinished printfs.
	launch   map[ir.Value]*launchTable
	messages map[ir.Value][]ir.Value
}

func (a *adapter) recipeOf(callee *ir.Func) recipe {
	r, known := a.recipes[callee]
	if !known {
		r = lookup(callee)
		a.recipes[callee] = r
	}
	return r
}

// lookup prefers a recipe to a definition: the vendors' libraries are written with what only their hardware has.
func lookup(callee *ir.Func) recipe {
	for _, family := range [...]struct {
		prefix string
		find   func(string) recipe
	}{{"llvm.nvvm.", nvvm}, {"llvm.amdgcn.", amdgcn}, {"__nv_", libdevice}, {"__ocml_", ocml}, {"__ockl_", ockl}} {
		if name, ok := strings.CutPrefix(callee.Name, family.prefix); ok {
			return family.find(name)
		}
	}
	switch {
	case callee.Defined:
	case callee.Name == "vprintf":
		return recipe{"w:pp", (*call).vprintf}
	case callee.Name == "__assertfail" || callee.Name == "__assert_fail":
		return recipe{"v:.", (*call).trap}
	}
	return recipe{}
}

func (a *adapter) lowerCalls(f *ir.Func) {
	a.promote(f)
	a.reflect(f)
	b := &body{adapter: a}
	lowered := false
	a.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		if in.Op == ir.Load && b.launch != nil {
			if x := b.loadOfLaunch(in.Type, args[0], 0, launchDepth); x != 0 {
				return x
			}
		}
		if in.Op == ir.CallIntrinsic {
			// It chose the hardware's instructions, which are nearly exact, and would choose native functions of any accuracy.
			f.Insts[v].Flags &^= ir.ApproxFunc
		}
		if in.Op != ir.Call {
			return v
		}
		callee := a.FuncOf(args[0])
		if callee == nil || a.recipeOf(callee).lower == nil {
			a.checkCallee(args[0])
			return v
		}
		a.Math &^= ir.ApproxFunc
		r, c := a.recipeOf(callee), call{b, callee.Name, slices.Clone(args[1:]), in.Type}
		var result ir.Value
		if a.Fits(r.signature, f, c.result, c.args) {
			result = r.lower(&c)
		}
		if result == 0 || c.result != ir.Void && a.TypeOf(result) != c.result {
			diag.Fail(in.Pos, "%s cannot take %s and give %s", c.name, a.SpellTypes(f, f.Operands(v)[1:]), a.TypeName(in.Type))
		}
		lowered = true
		return result
	})
	if lowered {
		a.Stopped = false
		a.promote(f)
		b.checkLaunchIsRead()
	}
}

// checkCallee refuses what only the source target has. An unknown intrinsic is refused later, like any other.
func (a *adapter) checkCallee(callee ir.Value) {
	if callee.IsConst() && a.Const(callee).Kind == ir.ConstAsm {
		language := "PTX"
		if a.isAMD {
			language = "AMDGPU"
		}
		text, _, _ := strings.Cut(a.Const(callee).Data, "\x00")
		diag.Refuse(a.Pos, "inline %s assembly has no meaning in SPIR-V: asm %.60q", language, text)
	}
	f := a.FuncOf(callee)
	if f == nil || f.Defined {
		return
	}
	if strings.HasPrefix(f.Name, "__nv_") || strings.HasPrefix(f.Name, "__ocml_") || strings.HasPrefix(f.Name, "__ockl_") {
		diag.New(diag.Unsupported, a.Pos, "%s has no form in SPIR-V or OpenCL.std", f.Name).WithHint("define it, or link a library that does").Raise()
	}
}

// nothing is the recipe of a hint.
func nothing() recipe { return recipe{"v:.", func(c *call) ir.Value { return c.Word(0) }} }

// intrinsic passes the arguments on to one of LLVM's.
func intrinsic(signature ir.Signature, id ir.Intrinsic) recipe {
	return recipe{signature, func(c *call) ir.Value { return c.Intrinsic(id, c.result, c.args...) }}
}

// instruction passes them on to one of SPIR-V's, or of OpenCL.std.
func instruction(signature ir.Signature, op spirv.Op) recipe {
	return recipe{signature, func(c *call) ir.Value {
		if !c.isPlain(c.result) {
			return 0
		}
		return c.Pure(op, c.result, c.args...)
	}}
}

// isPlain reports whether every instruction takes the type.
func (a *adapter) isPlain(t ir.Type) bool {
	return a.Scalar(t).IsNumber() && a.Scalar(t) != ir.BFloat && a.T.PlainLanes(a.Lanes(t))
}

// workItem calls one of OpenCL C's functions that start with get_.
func (a *adapter) workItem(name string, t ir.Type, dimension ...ir.Value) ir.Value {
	return a.Lower(builtin.Lookup("get_"+name), nil, t, dimension)
}

// alongAxis is the recipe of a work-item function for the dimension x, y or z.
func alongAxis(name, axis string) recipe {
	dimension := slices.Index([]string{"x", "y", "z", "w"}, axis)
	if dimension < 0 {
		return recipe{}
	}
	return recipe{"w:", func(c *call) ir.Value { return c.workItem(name, ir.I32, c.Word(uint32(dimension))) }}
}

// isTypeName reports whether a part of an intrinsic's name is one of its overloaded types.
func isTypeName(part string) bool {
	switch part {
	case "i1", "i16", "i32", "i64", "f16", "bf16", "f32", "f64":
		return true
	}
	return len(part) > 1 && (part[0] == 'p' || part[0] == 'v') && part[1] >= '0' && part[1] <= '9'
}
