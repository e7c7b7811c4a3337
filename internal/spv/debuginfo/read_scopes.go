package debuginfo

import (
	"cmp"
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// liftScope lifts scopes and what is declared in them, and hands on the types.
func (r *Reader) liftScope(o instruction) (node, function ir.Meta) {
	switch o.Op.In(spirv.ShaderDebugInfo) {
	case spirv.DebugSource:
		return r.file(o.Result), 0
	case spirv.DebugCompilationUnit:
		r.dwarf = max(r.dwarf, o.number(1))
		return r.newUnit(r.file(o.id(2)), o.number(3), fullDebug), 0
	case spirv.DebugEntryPoint:
		if unit := r.ofKind(o.id(1), ir.DICompileUnit); unit != 0 {
			r.set(unit, o.text(ir.FieldProducer, 2))
			r.set(unit, o.text(ir.FieldCommandLine, 3))
		}
	case spirv.DebugFunction, spirv.DebugFunctionDeclaration:
		return r.subprogram(o)
	case spirv.DebugFunctionDefinition:
		r.subprograms[o.id(1)] = r.definition(o.id(0))
	case spirv.DebugLexicalBlock:
		return r.lexicalBlock(o)
	case spirv.DebugLexicalBlockDiscriminator:
		if parent := r.localScope(o.id(2)); parent.node != 0 {
			return r.make(ir.DILexicalBlockFile, false, ref(ir.FieldScope, parent.node), ref(ir.FieldFile, r.file(o.id(0))), field{ir.FieldDiscriminator, o.number(1)}), parent.function
		}
	case spirv.DebugInlinedAt:
		return r.inlinedAt(o)
	case spirv.DebugLocalVariable:
		return r.localVariable(o)
	case spirv.DebugGlobalVariable:
		return r.globalVariable(o), 0
	case spirv.DebugImportedEntity:
		r.importedEntity(o)
	case spirv.DebugExpression:
		return r.expression(o), 0
	case spirv.DebugTypeTemplate:
		r.unfinished = append(r.unfinished, o.Result)
		target := r.lift(o.id(0))
		return target.node, target.function
	default:
		return r.liftType(o), 0
	}
	return 0, 0
}

// LLVM's kinds of emission.
const fullDebug, lineTablesOnly = 1, 2

func (r *Reader) newUnit(file ir.Meta, language, emission uint64) ir.Meta {
	dwarf := uint64(ir.LangOpenCL)
	for _, known := range &languages {
		if uint64(spirv.KindSourceLanguage.Lookup(known.name).Value) == language {
			dwarf = known.dwarf
		}
	}
	unit := r.make(ir.DICompileUnit, true, field{ir.FieldLanguage, dwarf}, ref(ir.FieldFile, file), field{ir.FieldEmissionKind, emission})
	r.units = append(r.units, unit)
	return unit
}

// anyUnit is the first unit. A module without one gets one for that file.
func (r *Reader) anyUnit(file ir.Meta) ir.Meta {
	if len(r.units) == 0 {
		r.dwarf = 4
		r.newUnit(file, 0, lineTablesOnly)
	}
	return r.units[0]
}

// unitOf is the unit that a parent is, or lies in.
func (r *Reader) unitOf(parent spirv.ID, file ir.Meta) ir.Meta {
	scope := r.lift(parent)
	if r.x.Node(scope.node).Kind == ir.DICompileUnit {
		return scope.node
	}
	return cmp.Or(r.x.Node(scope.function).Ref(ir.FieldUnit), r.anyUnit(file))
}

// parent is the scope that something is declared in, or none for a unit.
func (r *Reader) parent(id spirv.ID) field {
	switch scope := r.node(id); r.x.Node(scope).Kind {
	case ir.DICompositeType, ir.DISubprogram, ir.DILexicalBlock, ir.DILexicalBlockFile, ir.DINamespace:
		return ref(ir.FieldScope, scope)
	}
	return field{}
}

// localScope is a scope that code can lie in, or nothing.
func (r *Reader) localScope(id spirv.ID) lifted { return r.asLocalScope(r.lift(id)) }

func (r *Reader) asLocalScope(scope lifted) lifted {
	if kind := r.x.Node(scope.node).Kind; scope.function == 0 || kind == ir.DILocation || kind == ir.DILocalVariable {
		return lifted{}
	}
	return scope
}

// definition is the subprogram of a DebugFunction, or zero.
func (r *Reader) definition(id spirv.ID) ir.Meta {
	if scope := r.lift(id); scope.node == scope.function {
		return scope.node
	}
	return 0
}

func (r *Reader) noSignature() ir.Meta {
	return r.make(ir.DISubroutineType, false, ref(ir.FieldTypes, r.x.NewTuple(0)))
}

func (r *Reader) subprogram(o instruction) (node, function ir.Meta) {
	file, line := o.place(2)
	signature, scope := r.ofKind(o.id(1), ir.DISubroutineType), r.parent(o.id(5))
	if signature == 0 {
		signature = r.noSignature()
	}
	if scope.value == 0 {
		scope = field{ir.FieldScope, file.value}
	}
	flags := o.flags(ir.FieldSPFlags, 7).value &^ ir.SPDefinition
	fields := []field{o.text(ir.FieldName, 0), ref(ir.FieldType, signature), file, line, scope, o.text(ir.FieldLinkageName, 6), o.flags(ir.FieldFlags, 7)}
	if o.is(spirv.DebugFunctionDeclaration) {
		return r.make(ir.DISubprogram, false, append(fields, field{ir.FieldSPFlags, flags})...), 0
	}
	declarationAt := 9
	if o.isOpenCL() {
		declarationAt++
	}
	if declared := r.lift(o.id(declarationAt)); r.x.Node(declared.node).Kind == ir.DISubprogram && declared.function == 0 {
		fields = append(fields, ref(ir.FieldDeclaration, declared.node))
	}
	node = r.make(ir.DISubprogram, true, append(fields, field{ir.FieldSPFlags, flags | ir.SPDefinition}, field{ir.FieldScopeLine, o.number(8)},
		ref(ir.FieldUnit, r.unitOf(o.id(5), ir.Meta(file.value))))...)
	if o.isOpenCL() {
		r.subprograms[o.id(9)] = node
	}
	return node, node
}

// column is zero for one that LLVM cannot hold.
func column(n uint64) uint64 {
	if n > math.MaxUint16 {
		return 0
	}
	return n
}

func (r *Reader) lexicalBlock(o instruction) (node, function ir.Meta) {
	if len(o.Args) > 4 {
		return r.make(ir.DINamespace, false, r.parent(o.id(3)), o.text(ir.FieldName, 4)), 0
	}
	parent := r.localScope(o.id(3))
	if parent.node == 0 {
		return 0, 0
	}
	file, line := o.place(0)
	at := field{ir.FieldColumn, column(o.number(2))}
	if line.value == 0 {
		at.value = 0
	}
	return r.make(ir.DILexicalBlock, true, ref(ir.FieldScope, parent.node), file, line, at), parent.function
}

func (r *Reader) inlinedAt(o instruction) (node, function ir.Meta) {
	scopeAt := 1
	if len(o.Args) > 2 && r.constant(o.id(1)) != 0 { // llvm-spirv's set 200 has a column
		scopeAt++
	}
	scope, outer := r.localScope(o.id(scopeAt)), r.lift(o.id(scopeAt+1))
	if scope.node == 0 {
		return 0, 0
	}
	if r.x.Node(outer.node).Kind != ir.DILocation {
		outer = lifted{function: scope.function}
	}
	return r.x.NewLocation(ir.Loc{Line: uint32(o.number(0)), Scope: scope.node, InlinedAt: outer.node}, true), outer.function
}

func (r *Reader) localVariable(o instruction) (node, function ir.Meta) {
	scope := r.localScope(o.id(5))
	if scope.node == 0 {
		return 0, 0
	}
	argument := argumentKey{scope.function, o.number(7)}
	if len(o.Args) < 8 || argument.number > math.MaxUint16 || r.arguments[argument] {
		argument.number = 0
	}
	r.arguments[argument] = true
	file, line := o.place(2)
	node = r.make(ir.DILocalVariable, false, o.text(ir.FieldName, 0), ref(ir.FieldType, r.objectType(o.id(1))), file, line,
		ref(ir.FieldScope, scope.node), o.flags(ir.FieldFlags, 6), field{ir.FieldArg, argument.number})
	r.list(scope.function, ir.FieldRetainedNodes, node)
	return node, scope.function
}

func (r *Reader) globalVariable(o instruction) ir.Meta {
	file, line := o.place(2)
	unit, scope := r.unitOf(o.id(5), ir.Meta(file.value)), r.parent(o.id(5))
	fields := []field{o.text(ir.FieldName, 0), ref(ir.FieldType, r.objectType(o.id(1))), file, line, ref(ir.FieldScope, cmp.Or(ir.Meta(scope.value), unit)),
		o.text(ir.FieldLinkageName, 6), o.flags(ir.FieldIsLocal, 8), o.flags(ir.FieldIsDefinition, 8)}
	if member := r.node(o.id(9)); isMember(r.x.Node(member)) {
		fields = append(fields, ref(ir.FieldDeclaration, member))
	}
	node, value, expression := r.make(ir.DIGlobalVariable, true, fields...), r.constant(o.id(7)), r.empty
	if value != 0 && (r.x.Const(value).Kind == ir.ConstInt || r.x.Const(value).Kind == ir.ConstFloat) {
		expression = r.x.NewNode(ir.DIExpression, false, []uint64{ir.DWConstU, r.x.Const(value).Bits, ir.DWStackValue})
	}
	pair := r.make(ir.DIGlobalVariableExpression, false, ref(ir.FieldVar, node), ref(ir.FieldExpr, expression))
	r.list(unit, ir.FieldGlobals, pair)
	if g := r.x.GlobalOf(value); g != nil && g.Func == nil {
		g.Attached = append(g.Attached, ir.Attachment{Kind: "dbg", Node: pair})
	}
	return node
}

func (r *Reader) importedEntity(o instruction) {
	at := 2
	if len(o.Args) > 7 { // llvm-spirv writes an operand more
		at++
	}
	entity, parent := r.node(o.id(at+1)), o.id(at+4)
	switch r.x.Node(entity).Kind {
	case 0, ir.DILocation, ir.DIExpression:
		return
	}
	tag, file := uint64(ir.TagImportedDeclaration), r.file(o.id(at))
	if o.number(1) == 0 {
		tag = ir.TagImportedModule
	}
	// LLVM's versions disagree on where a function's own imports are listed.
	if unit := r.unitOf(parent, file); r.lift(parent).function == 0 && r.x.Node(r.node(parent)).Kind != ir.DISubprogram {
		r.list(unit, ir.FieldImports, r.make(ir.DIImportedEntity, false, field{ir.FieldTag, tag}, o.text(ir.FieldName, 0), ref(ir.FieldEntity, entity),
			ref(ir.FieldScope, cmp.Or(ir.Meta(r.parent(parent).value), unit)), ref(ir.FieldFile, file), field{ir.FieldLine, o.number(at + 2)}))
	}
}

// expression is zero for one that LLVM does not take.
func (r *Reader) expression(o instruction) ir.Meta {
	var ops []uint64
	var last uint64
	for _, id := range o.Args {
		step := r.operandsOf(id)
		if !step.is(spirv.DebugOperation) || step.number(0) >= uint64(len(operations)) {
			return 0
		}
		known := operations[step.number(0)]
		if known.dwarf == ir.DWBitPiece || last == ir.DWFragment || last == ir.DWStackValue && known.dwarf != ir.DWFragment ||
			known.dwarf == ir.DWSwap && len(o.Args) == 1 || len(step.Args) <= known.operands {
			return 0
		}
		ops, last = append(ops, known.dwarf), known.dwarf
		for i := range known.operands {
			ops = append(ops, step.number(1+i))
		}
	}
	return r.x.NewNode(ir.DIExpression, false, ops)
}
