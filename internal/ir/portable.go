package ir

import (
	"slices"
	"strconv"
	"strings"
)

// This file has the forms of LLVM 16, which every later one reads. Both writers use them.

// IntrinsicCall is a CallIntrinsic as a call of a declared function.
type IntrinsicCall struct {
	Name       string
	Type       Type
	Args       []Value
	ParamAttrs []Attrs
}

// PortableCall undoes what the readers do to the call of an intrinsic.
func (x *Interner) PortableCall(f *Func, in *Inst) IntrinsicCall {
	id, args := in.Intrinsic(), slices.Clone(f.Args(in))
	name, aligns := id.String(), [2]Align{in.Align}
	alignmentAt := func(at int) {
		args, aligns[0] = slices.Insert(args, min(at, len(args)), x.Word(uint32(max(1, in.Align.Bytes())))), 0
	}
	switch id {
	case MemCpy, MemMove:
		aligns[1] = in.SourceAlign()
	case CompressStore, MatrixStore:
		aligns = [2]Align{0, in.Align}
	case MaskedLoad, MaskedGather:
		alignmentAt(1)
	case MaskedStore, MaskedScatter:
		alignmentAt(2)
	case LifetimeStart, LifetimeEnd:
		if len(args) == 1 {
			args = slices.Insert(args, 0, x.Int(I64, -1))
		}
	case Expect:
		args = args[:min(2, len(args))]
	case AllowCheck:
		if len(args) == 1 && !args[0].IsMeta() {
			name = "allow.ubsan.check"
		}
	case VectorReverse, VectorSplice, Interleave2, Deinterleave2, StepVector, Compress, LastActive, VectorMatch, PartialAdd:
		name = "experimental." + name
	}
	call := IntrinsicCall{Name: "llvm." + name, Args: args, ParamAttrs: make([]Attrs, len(args))}
	types := []Type{in.Type}
	for i, arg := range args {
		types = append(types, x.TypeIn(f, arg))
		if i < len(aligns) && x.IsPointer(types[i+1]) {
			call.ParamAttrs[i].Align = aligns[i]
		}
	}
	call.Type = x.FuncType(in.Type, types[1:], false)
	if id == FakeUse {
		call.Type = x.FuncType(Void, nil, true)
	}
	for _, t := range x.overloads(id, types) {
		call.Name += "." + x.mangledType(t)
	}
	return call
}

// DebugCallee is the intrinsic that stands for DbgValue or DbgDeclare.
func (x *Interner) DebugCallee(op Op) (name string, t Type) {
	return "llvm.dbg." + when(op == DbgValue, "value") + when(op == DbgDeclare, "declare"), x.FuncType(Void, []Type{Metadata, Metadata, Metadata}, false)
}

// overloads picks, from a call's result and argument types, those that the intrinsic's name spells out.
func (m *Module) overloads(id Intrinsic, types []Type) (picked []Type) {
	at := func(places ...int) []Type {
		for _, place := range places {
			if place < len(types) {
				picked = append(picked, types[place])
			}
		}
		return picked
	}
	switch id {
	case GetRounding, ReturnAddress, CycleCounter, SteadyCounter, StackSave, StackRestore:
		return nil
	case FromFP16, ExpandLoad:
		return at(0)
	case ToFP16, CompressStore:
		return at(1)
	case LifetimeStart, LifetimeEnd, InvariantStart:
		return at(2)
	case InvariantEnd:
		return at(3)
	case ActiveLaneMask:
		return at(0, 1)
	case MatrixLoad, Annotation:
		return at(0, 2)
	case MatrixStore:
		return at(1, 3)
	}
	if strings.Contains(id.String(), "interleave") {
		return at(int(flag(m.Kind(types[0]) == KindStruct)))
	}
	// Otherwise they are the first T of the signature, and each type that it leaves open.
	pattern := strings.Map(func(c rune) rune {
		if strings.ContainsRune("V:{}#", c) {
			return -1
		}
		return c
	}, strings.ReplaceAll(string(id.Signature()), "#i", "w"))
	if id.Signature()[0] == '{' {
		types = slices.Concat(m.Info(types[0]).Fields, types[1:])
	}
	bound := false
	for place, letter := range pattern {
		if isT := strings.ContainsRune("TIFN", letter); isT && !bound || strings.ContainsRune("JGPifxyuph?", letter) {
			at(place)
			bound = bound || isT
		}
	}
	return picked
}

func (m *Module) mangledType(t Type) string {
	number := func(n uint64) string { return strconv.FormatUint(n, 10) }
	switch info := m.Info(t); info.Kind {
	case KindPointer:
		return "p" + number(uint64(info.Space))
	case KindFloat, KindForeign:
		return when(t == BFloat, "b") + when(info.Name == "ppc_fp128", "ppc") + "f" + number(uint64(info.Bits))
	case KindVector:
		return "v" + number(info.Len) + m.mangledType(info.Elem)
	case KindArray:
		return "a" + number(info.Len) + m.mangledType(info.Elem)
	case KindStruct:
		if info.Name != "" {
			return "s_" + info.Name + "s"
		}
		return "sl_" + strings.Join(mapped(info.Fields, m.mangledType), "") + "s"
	case KindTarget:
		parts := slices.Concat([]string{info.Name}, mapped(info.Fields, m.mangledType), mapped(info.Ints, func(n uint32) string { return number(uint64(n)) }))
		return "t" + strings.Join(parts, "_") + "t"
	case KindVoid:
		return "isVoid"
	}
	return m.TypeName(t)
}

// TakesFastMath reports whether LLVM 16 allows fast-math flags on the instruction.
func (m *Module) TakesFastMath(in *Inst) bool {
	switch in.Op {
	case FCmp:
		return true
	case FNeg, Select, Phi, Call, CallIntrinsic, SPIRV:
		return m.ScalarKind(in.Type) == KindFloat
	}
	return in.Op.IsFloatBinary()
}

// PortableNode is n with the fields that LLVM requires, and of a kind that LLVM 16 has.
func (x *Interner) PortableNode(n *Node) Node {
	kind, extra := n.Kind, uint64(0)
	provide := func(f Field, value uint64) {
		if n.Int(f) == 0 {
			extra = uint64(f)<<fieldShift | value
		}
	}
	switch kind {
	case DIFixedPointType, DISubrangeType:
		ops := slices.DeleteFunc(slices.Clone(n.Ops), func(op uint64) bool {
			f := Field(op >> fieldShift)
			return f != FieldName && f != FieldSize && f != FieldEncoding
		})
		return Node{Kind: DIBasicType, Distinct: n.Distinct, Ops: append(AppendField(nil, FieldTag, TagBase), ops...)}
	case DIBasicType:
		provide(FieldTag, TagBase)
	case DIStringType:
		provide(FieldTag, TagString)
	case DITemplateValueParameter:
		provide(FieldTag, TagTemplateValue)
	case DIMacroFile:
		const startFile = 3
		provide(FieldTag, startFile)
	case DICompileUnit:
		provide(FieldLanguage, LangOpenCL)
	case DISubrange, DIGenericSubrange:
		kind = DISubrange
		if n.Int(FieldUpperBound) == 0 {
			provide(FieldCount, uint64(MetaOf(x.Int(I64, -1))))
		}
	}
	portable := Node{Kind: kind, Distinct: n.Distinct, Ops: n.Ops}
	if extra != 0 {
		portable.Ops = append([]uint64{extra}, n.Ops...)
	}
	return portable
}

// IsNull reports whether ref is null, or a node that the readers keep nothing of.
func (m *Module) IsNull(ref Meta) bool {
	kind := m.Node(ref).Kind
	return ref < metaString && (kind == 0 || kind == OtherNode)
}
