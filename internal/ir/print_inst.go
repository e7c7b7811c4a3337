package ir

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/spirv"
)

var flagNames = [...]string{"nuw", "nsw", "inbounds", "volatile", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"}

// mnemonic is an instruction's name with the words that follow it.
func mnemonic(in *Inst) string {
	text := in.Op.String() + when(in.Order != NotAtomic && (in.Op == Load || in.Op == Store), " atomic")
	for bit, name := range flagNames {
		text += when(in.Flags&(1<<bit) != 0, " "+name)
	}
	switch in.Op {
	case ICmp, FCmp:
		text += " " + in.Pred().String()
	case AtomicRMW:
		text += " " + RMWNames[in.RMW()]
	}
	return text
}

func (p *printer) instruction(v Value, in *Inst) {
	f, args := p.f, p.f.Args(in)
	switch in.Op {
	case Converge:
		p.token = args[0]
		return
	case DbgValue, DbgDeclare:
		if in.Loc != 0 {
			p.line("  call void %s(metadata %s, metadata %s, metadata %s), !dbg %s", p.imply(p.DebugCallee(in.Op)),
				p.typed(args[0]), p.value(args[1]), p.value(args[2]), p.location(f.Loc(in.Loc)))
		}
		return
	case Construct:
		p.construct(v, in, args)
		return
	}
	if in.Op == Call {
		p.site = p.CallSiteOf(f, v)
	}
	shown := *in
	if !p.TakesFastMath(in) {
		shown.Flags &^= FastMath
	}
	text := mnemonic(&shown) + " " + p.operands(in, args, false) + p.attachments(", ", f.Attachments(v)) + p.locationSuffix(in)
	p.line("  %s%s", when(in.Type != Void, "%"+p.values[v]+" = "), strings.TrimSpace(text))
	p.token, p.site = 0, CallSite{}
}

func (p *printer) locationSuffix(in *Inst) string {
	if in.Loc == 0 {
		return ""
	}
	return ", !dbg " + p.location(p.f.Loc(in.Loc))
}

func (p *printer) operands(in *Inst, args []Value, constant bool) string {
	all := func() string { return list(mapped(args, p.typed)) }
	switch op := in.Op; {
	case op == Ret && len(args) == 0:
		return "void"
	case (op.IsBinary() || op == ICmp || op == FCmp) && !constant:
		return p.typed(args[0]) + ", " + p.value(args[1])
	case op.IsCast():
		return all() + " to " + p.typ(in.Type)
	case op == Switch:
		parts := []string{p.typed(args[0]) + ", " + p.typed(args[1]) + " ["}
		for i := 2; i < len(args); i += 2 {
			parts = append(parts, p.typed(args[i])+", "+p.typed(args[i+1]))
		}
		return strings.Join(parts, "\n    ") + " ]"
	case op == Phi:
		var edges []string
		for i := 0; i < len(args); i += 2 {
			edges = append(edges, fmt.Sprintf("[ %s, %s ]", p.value(args[i]), p.value(args[i+1])))
		}
		return p.typ(in.Type) + " " + list(edges)
	case op == Shuffle:
		lanes := mapped(args[2:], func(lane Value) string {
			return "i32 " + when(lane.Index() == UndefLane, "poison") + when(lane.Index() != UndefLane, p.value(lane))
		})
		return fmt.Sprintf("%s, %s, <%d x i32> <%s>", p.typed(args[0]), p.typed(args[1]), len(lanes), list(lanes))
	case op == GEP:
		return p.typ(in.Elem()) + ", " + all()
	case op == Alloca:
		space := p.Space(in.Type)
		return p.typ(in.Elem()) + when(args[0] != p.Word(1), ", "+all()) + alignSuffix(in.Align) +
			when(space != 0, ","+spaceSuffix(space))
	case op.IsAccess():
		return when(op == Load, p.typ(in.Type)+", ") + all() + ordering(in) + alignSuffix(in.Align)
	case op == Call || op == CallIntrinsic || op == SPIRV || op == LoadBuiltIn:
		return p.call(in, args)
	}
	return all()
}

func ordering(in *Inst) string {
	if in.Order == NotAtomic {
		return ""
	}
	text := when(in.Scope != 0, " syncscope("+quote(scopeNames[in.Scope])+")") + " " + OrderingNames[in.Order]
	if in.Op == CmpXchg {
		text += " " + OrderingNames[in.FailureOrder()]
	}
	return text
}

func (p *printer) call(in *Inst, args []Value) string {
	signature, callee, space := in.Elem(), "", uint32(0)
	switch in.Op {
	case Call:
		space, callee, args = p.Space(p.TypeIn(p.f, args[0])), p.value(args[0]), args[1:]
	case CallIntrinsic:
		call := p.PortableCall(p.f, in)
		signature, callee, args, p.site.ParamAttrs = call.Type, p.imply(call.Name, call.Type), call.Args, call.ParamAttrs
	default:
		types := make([]Type, len(args))
		for i, arg := range args {
			types[i] = p.TypeIn(p.f, arg)
		}
		signature = p.FuncType(in.Type, types, false)
		callee = p.imply(friendlyName(in), signature)
	}
	result := in.Type
	if p.Info(signature).Variadic {
		result = signature
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = p.typ(p.TypeIn(p.f, arg))
		if i < len(p.site.ParamAttrs) {
			texts[i] += p.attrs(&p.site.ParamAttrs[i], false)
		}
		texts[i] += " " + p.value(arg)
	}
	text := fmt.Sprintf("%s%s %s(%s)%s", p.beforeResult(p.site.Convention, &p.site.ResultAttrs)+when(space != 0, fmt.Sprintf("addrspace(%d) ", space)),
		p.typ(result), callee, list(texts), p.attrs(&p.site.Attrs, true))
	if p.token != 0 {
		text += fmt.Sprintf(` [ "convergencectrl"(%s) ]`, p.typed(p.token))
	}
	return text
}

func friendlyName(in *Inst) string {
	if in.Op == LoadBuiltIn {
		return "__spirv_BuiltIn" + in.BuiltIn().String()
	}
	op := in.SPIRV()
	name := "__spirv_" + when(op.Set() == spirv.OpenCLStd, "ocl_") + when(op.Set() == spirv.GLSLStd, "glsl_") +
		strings.TrimPrefix(op.String(), "Op") + when(in.Flags&Saturated != 0, "_sat")
	return name + [...]string{"", "_rte", "_rtz", "_rtp", "_rtn"}[in.Rounding()]
}

// construct prints a Construct as a chain of insertions.
func (p *printer) construct(v Value, in *Inst, members []Value) {
	t, sofar := in.Type, "poison"
	for i, member := range members {
		name := p.values[v]
		if i < len(members)-1 {
			name = p.unique("", "part")
		}
		if p.Kind(t) == KindVector {
			p.line("  %%%s = insertelement %s %s, %s, i32 %d%s", name, p.typ(t), sofar, p.typed(member), i, p.locationSuffix(in))
		} else {
			p.line("  %%%s = insertvalue %s %s, %s, %d%s", name, p.typ(t), sofar, p.typed(member), i, p.locationSuffix(in))
		}
		sofar = "%" + name
	}
}
