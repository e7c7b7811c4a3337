package lift

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// call lifts a call of a function, through a pointer, or of inline assembly.
func (r *reader) call() ir.Value {
	if len(r.in.Args) == 0 {
		r.fail("%v lacks an operand", r.in.Op)
	}
	op, callee := r.in.Op, r.in.Args[0]
	in := ir.Inst{Op: ir.Call, Type: r.typ(r.in.Type)}
	operands := r.appendValues(append(r.operands[:0], 0), r.in.Args[1:])
	r.operands = operands
	switch def := r.code.Def(callee); {
	case op == spirv.OpFunctionCall:
		f := r.function(callee).Func
		if f.Intrinsic != 0 {
			return r.Intrinsic(f.Intrinsic, in.Type, operands[1:]...)
		}
		if r.lastCallee != f {
			r.lastCallee, r.lastShift = f, funnelShift(f.Name)
		}
		if id := r.lastShift; id != 0 && r.Fits(id.Signature(), r.F, in.Type, operands[1:]) {
			return r.Intrinsic(id, in.Type, operands[1:]...)
		}
		r.expect(len(def.Args) == 2 && r.Kind(r.typ(def.Args[1])) == ir.KindFunc)
		if f.Kernel {
			r.refuse("the kernel %s is called through an import of its own module", f.Spelled())
		}
		in.SetElem(r.typ(def.Args[1]))
		operands[0] = f.Value
		return r.Emit(in, operands...)
	case op == spirv.OpAsmCallINTEL:
		r.expect(def.Op == spirv.OpAsmINTEL)
		operands[0] = r.constantOf(callee)
		in.SetElem(r.typ(def.Args[0]))
		return r.Emit(in, operands...)
	}
	operands[0] = r.value(callee)
	in.SetElem(r.signature(in.Type, operands[1:]))
	v := r.Emit(in, operands...)
	r.F.SetCallSite(v, r.indirectSite())
	return v
}

// funnelShift is the intrinsic that llc and llvm-spirv write a function of that name for, or zero.
// Its body shifts by the whole width when the amount is 0, and they rely on the reader to go by the name.
func funnelShift(name string) ir.Intrinsic {
	if strings.HasPrefix(name, "spirv.llvm_fshl_") || strings.HasPrefix(name, "spirv.llvm_fshr_") {
		return ir.LookupIntrinsic(strings.ReplaceAll(strings.TrimPrefix(name, "spirv."), "_", "."))
	}
	return 0
}

func (r *reader) signature(result ir.Type, args []ir.Value) ir.Type {
	params := make([]ir.Type, len(args))
	for i, arg := range args {
		params[i] = r.TypeOf(arg)
	}
	return r.FuncType(result, params, false)
}

// indirectSite has what the decorations of the call at hand say of its arguments.
func (r *reader) indirectSite() *ir.CallSite {
	args := r.in.Args[1:]
	site := &ir.CallSite{Convention: ir.SPIRFunc, Attrs: ir.Attrs{Flags: ir.NoUnwind | ir.Convergent}, ParamAttrs: make([]ir.Attrs, len(args))}
	r.eachDecoration(r.in.Result, func(d spirv.Decoration, operands []spirv.Word) {
		if d == spirv.DecorationArgumentAttributeINTEL && int(operands[0]) < len(args) {
			attrs := &site.ParamAttrs[operands[0]]
			*attrs = r.fitting(attrs.Flags|parameterFlag(operands[1]), r.code.TypeOf(args[operands[0]]))
		}
	})
	checkResultPointer(r.typ(r.in.Type), site.ParamAttrs)
	return site
}

// assembly is the callee that the OpAsmINTEL at hand declares.
func (s *skeleton) assembly() ir.Value {
	signature := s.Info(s.typ(s.in.Args[0]))
	text, rest := spirv.Text(s.in.Args[2:])
	constraints, _ := spirv.Text(rest)
	s.expect(signature.Kind == ir.KindFunc)
	// LLVM wants the outputs first and the clobbers last, and a type that has as many results and parameters.
	var outputs, inputs, clobbers int
	for constraint := range strings.FieldsFuncSeq(constraints, func(c rune) bool { return c == ',' }) {
		switch {
		case strings.Contains(constraint, "*"):
			s.refuse("the constraint %q of inline assembly needs the type of its memory, which SPIR-V does not keep", constraint)
		case constraint[0] == '~':
			clobbers++
		case constraint[0] == '=' && inputs+clobbers == 0:
			outputs++
		case constraint[0] != '=' && clobbers == 0:
			inputs++
		default:
			s.fail("the constraints of this inline assembly are out of order")
		}
	}
	results := 1
	if result := s.Info(signature.Elem); result.Kind == ir.KindVoid || result.Kind == ir.KindStruct && result.Count() > 1 {
		results = int(result.Count())
	}
	s.expect(inputs == len(signature.Fields) && outputs == results)
	return s.Asm(text, constraints, s.has(s.in.Result, spirv.DecorationSideEffectsINTEL))
}

func (r *reader) notAssembly(v ir.Value) ir.Value {
	if r.Const(v).Kind == ir.ConstAsm {
		r.fail("inline assembly can only be called")
	}
	return v
}
