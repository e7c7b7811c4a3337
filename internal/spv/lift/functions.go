package lift

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// source is where a function's body comes from.
type source struct {
	// Function is nil for a kernel that only calls wrapped.
	*spirv.Function
	wrapped *ir.Func
	// subprogram is its !dbg.
	subprogram ir.Meta
}

// function is the global that an OpFunction stands for. Its head may not have been read yet.
func (r *reader) function(id spirv.ID) *ir.Global {
	e := r.entry(id)
	if e.role != isFunction {
		r.fail("%%%d is no function", id)
	}
	return r.GlobalOf(ir.Value(e.handle))
}

func (s *skeleton) setFunction(id spirv.ID, g *ir.Global) {
	e := s.entry(id)
	e.role, e.handle = isFunction, uint32(g.Value)
	g.Func = &ir.Func{Global: g} // until its head is read
}

// planFunctions gives each function its global, so that constants can name it. Kernels choose their names first, and imports last.
func (s *skeleton) planFunctions() {
	s.planKernels()
	for _, definitions := range [...]bool{true, false} {
		for i := range s.code.Functions {
			span := &s.code.Functions[i]
			s.revisit(s.code.At(span.Start))
			if id := s.in.Result; span.HasBody == definitions && s.entry(id).role == noRole {
				s.setFunction(id, s.planFunction(id, span.HasBody))
			}
		}
	}
}

func (s *skeleton) planFunction(id spirv.ID, hasBody bool) *ir.Global {
	name, linkage, imported := s.linkageOf(id)
	switch {
	case hasBody && imported:
		return s.newGlobal(unreserved(name), ir.AvailableExternally, 0)
	case hasBody:
		return s.newGlobal(unreserved(name), linkage, 0)
	case name == "":
		s.fail("a function without a body needs a name to be imported by")
	case s.shared[name] != nil:
		return s.shared[name]
	}
	return s.newGlobal(name, ir.External, 0)
}

// readHeads adds the functions to the module, in the order of their definitions.
func (s *skeleton) readHeads() {
	owners := map[*ir.Global]*spirv.Function{}
	for i := range s.code.Functions {
		span := &s.code.Functions[i]
		id := s.code.At(span.Start).Result
		g := s.function(id)
		if known := owners[g]; (known == nil || !known.HasBody && span.HasBody) && !s.dropped[id] {
			owners[g] = span
		}
	}
	for i := range s.code.Functions {
		span := &s.code.Functions[i]
		if g := s.function(s.code.At(span.Start).Result); owners[g] == span {
			s.addFunction(s.head(g, span), source{Function: span})
		}
	}
}

func (s *skeleton) addFunction(f *ir.Func, from source) {
	f.Index, s.Funcs, s.bodies = len(s.bodies), append(s.Funcs, f), append(s.bodies, from)
}

// parameters checks the start of a function, and returns its OpFunction and the ids of its parameters.
func (s *skeleton) parameters(span *spirv.Function) (head spirv.Inst, ids []spirv.ID) {
	s.code.Instructions(span.Span, &s.in, func() bool {
		s.Charge(s.Pos, 1) // any number of entry points can name one function
		switch s.in.Op {
		case spirv.OpFunction:
			head = s.in
		case spirv.OpFunctionParameter:
			ids = append(ids, s.in.Result)
		}
		return s.in.Op != spirv.OpLabel
	})
	s.revisit(head)
	signature := s.Info(s.typ(head.Args[1]))
	s.expect(signature.Kind == ir.KindFunc && signature.Elem == s.typ(head.Type) && len(signature.Fields) == len(ids))
	for i, id := range ids {
		s.expect(s.typ(s.code.TypeOf(id)) == signature.Fields[i])
	}
	return head, ids
}

func (s *skeleton) head(g *ir.Global, span *spirv.Function) *ir.Func {
	head, params := s.parameters(span)
	g.Pos = s.Pos
	f := s.NewFunc(g, s.typ(head.Args[1]))
	f.Defined, f.SPIRFunc, f.Attrs.Flags = span.HasBody, true, controlFlags(head.Args[0])
	f.Attached = s.otherDecorations(head.Result)
	if s.has(head.Result, spirv.DecorationReferencedIndirectlyINTEL) {
		f.Attrs.Strings = append(f.Attrs.Strings, ir.StringAttr{Key: "referenced-indirectly"})
	}
	f.ResultAttrs.Flags = s.attributes(head.Result, head.Type).Flags & (ir.ZeroExt | ir.SignExt | ir.NoAlias)
	for i, id := range params {
		f.SetName(f.Params[i], s.nameOf(id))
		f.ParamAttrs[i] = s.attributes(id, s.code.TypeOf(id))
	}
	checkResultPointer(f.Result, f.ParamAttrs)
	s.listParameterDecorations(f, params, false)
	return f
}

// checkResultPointer keeps sret only where LLVM allows it.
func checkResultPointer(result ir.Type, params []ir.Attrs) {
	for i := range params {
		if attrs := &params[i]; attrs.Has(ir.StructRet) && (result != ir.Void || i > 1 || i == 1 && params[0].Has(ir.StructRet)) {
			attrs.Flags, attrs.Pointee = attrs.Flags&^ir.StructRet, 0
		}
	}
}

func controlFlags(control spirv.Word) ir.AttrFlags {
	// SPIR-V does not say which functions reach a barrier. LLVM drops convergent from those that do not.
	flags := ir.NoUnwind | ir.Convergent
	switch {
	case control&spirv.FunctionOptNoneEXT != 0:
		flags |= ir.OptNone | ir.NoInline
	case control&spirv.FunctionDontInline != 0:
		flags |= ir.NoInline
	case control&spirv.FunctionInline != 0:
		flags |= ir.AlwaysInline
	}
	// Const promises more, but llc and llvm-spirv have written it for functions that read.
	if control&(spirv.FunctionPure|spirv.FunctionConst) != 0 {
		flags |= ir.ReadOnly
	}
	return flags
}

var parameterFlags = [...]ir.AttrFlags{spirv.ParamZext: ir.ZeroExt, spirv.ParamSext: ir.SignExt, spirv.ParamByVal: ir.ByVal, spirv.ParamSret: ir.StructRet,
	spirv.ParamNoAlias: ir.NoAlias, spirv.ParamNoCapture: ir.NoCapture, spirv.ParamNoWrite: ir.ReadOnly, spirv.ParamNoReadWrite: ir.ReadNone}

func parameterFlag(attribute spirv.Word) ir.AttrFlags {
	if int(attribute) < len(parameterFlags) {
		return parameterFlags[attribute]
	}
	return 0
}

// attributes are what the decorations of a parameter or a result say.
func (r *reader) attributes(id, typeID spirv.ID) ir.Attrs {
	if r.entry(id).decorations == 0 {
		return ir.Attrs{}
	}
	var flags ir.AttrFlags
	r.eachDecoration(id, func(d spirv.Decoration, args []spirv.Word) {
		switch d {
		case spirv.DecorationFuncParamAttr:
			flags |= parameterFlag(args[0])
		case spirv.DecorationRestrict:
			flags |= ir.NoAlias
		}
	})
	attrs := r.fitting(flags, typeID)
	if r.IsPointer(r.typ(typeID)) {
		attrs.Align = r.alignment(id)
		// MaxByteOffset bounds what is accessed, and does not promise that it all exists.
		if r.options.Relinks {
			attrs.Dereferenceable = r.amount(id, spirv.DecorationMaxByteOffset, spirv.DecorationMaxByteOffsetId)
		}
	}
	return attrs
}

// fitting keeps the flags that LLVM allows together on a type.
func (r *reader) fitting(flags ir.AttrFlags, typeID spirv.ID) (attrs ir.Attrs) {
	const extensions = ir.ZeroExt | ir.SignExt
	switch r.Kind(r.typ(typeID)) {
	case ir.KindInt:
		flags &= extensions
	case ir.KindPointer:
		flags &^= extensions
	default:
		return attrs
	}
	for _, pair := range [...][2]ir.AttrFlags{{ir.ZeroExt, ir.SignExt}, {ir.ByVal, ir.StructRet}, {ir.ReadOnly, ir.ReadNone}} {
		if flags&pair[0] != 0 {
			flags &^= pair[1]
		}
	}
	if flags&ir.Typed != 0 {
		switch pointee := r.pointeeID(typeID); {
		case pointee != 0:
			attrs.Pointee = r.valueType(pointee)
		case flags&ir.ByVal != 0:
			r.refuse("a parameter is passed by value through an untyped pointer, so its size is unknown")
		default:
			flags &^= ir.StructRet
		}
	}
	attrs.Flags = flags
	return attrs
}

// listParameterDecorations attaches all of them, or those that nothing else speaks for if there are any.
func (s *skeleton) listParameterDecorations(f *ir.Func, params []spirv.ID, all bool) {
	lists, needed := make([][]ir.Meta, len(params)), all
	for i, id := range params {
		lists[i] = s.decorationList(id, all)
		needed = needed || len(lists[i]) > 0
	}
	if needed {
		s.attachList(f, abi.ParameterDecorations, len(params), func(i int) ir.Meta { return s.NewTuple(lists[i]...) })
	}
}

// attachList gives a function a tuple, in place of any attachment of that kind.
func (s *skeleton) attachList(f *ir.Func, kind string, count int, item func(i int) ir.Meta) {
	items := make([]ir.Meta, count)
	for i := range items {
		items[i] = item(i)
	}
	attach(f.Global, kind, s.NewTuple(items...))
}

func attach(g *ir.Global, kind string, node ir.Meta) {
	g.Attached = append(slices.DeleteFunc(g.Attached, func(a ir.Attachment) bool { return a.Kind == kind }), ir.Attachment{Kind: kind, Node: node})
}
