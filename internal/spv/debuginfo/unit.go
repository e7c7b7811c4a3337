package debuginfo

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Define writes the module-level debug instructions into the open chunk, when all functions are written.
// variable gives the OpVariable of a global, or zero if the module has none for it.
func (w *Writer) Define(variable func(*ir.Global) spirv.ID) {
	if !w.HasVariables() {
		return
	}
	d := &definer{Writer: w, wholes: make([]progress, w.m.NodeCount()), others: map[task]*progress{},
		functionIDs: map[ir.Meta]spirv.ID{}, globals: map[ir.Meta]spirv.ID{}, owners: map[ir.Meta]ir.Meta{}, cores: map[ir.Meta]core{},
		mayReferForward: !w.isOpenCL() && w.target.Allows(spirv.KHR_relaxed_extended_instruction),
		hasLong:         w.AlwaysHasLong() || w.out.Declares(spirv.CapInt64)}
	for _, b := range w.bodies {
		if b.subprogram != 0 && d.functionIDs[b.subprogram] == 0 {
			d.functionIDs[b.subprogram] = b.id
		}
	}
	attached := d.placeGlobals(variable)
	for _, d.unit = range w.units {
		d.defineAll(task{node: d.unit})
	}
	for _, d.unit = range w.units {
		d.defineContents(w.m.Node(d.unit))
	}
	for _, ref := range attached {
		d.defineAll(task{node: ref})
	}
	for _, b := range w.bodies {
		d.defineBody(b)
	}
}

// placeGlobals notes where each global variable lies, and returns those that the module's globals name.
func (d *definer) placeGlobals(variable func(*ir.Global) spirv.ID) (attached []ir.Meta) {
	for _, g := range d.m.Globals {
		for _, a := range g.Attached {
			pair := d.m.Node(a.Node)
			if ref := pair.Ref(ir.FieldVar); a.Kind == "dbg" && d.kindOf(ref) == ir.DIGlobalVariable {
				attached = append(attached, ref)
				if namesAddress(d.m.Node(pair.Ref(ir.FieldExpr)).Ops) && d.globals[ref] == 0 {
					d.globals[ref] = variable(g)
				}
			}
		}
	}
	// A constant that was folded away has its value in the expression.
	for _, unit := range d.units {
		for ref := range d.list(d.m.Node(unit), ir.FieldGlobals).Elements {
			pair := d.m.Node(ref)
			ops, ref := d.m.Node(pair.Ref(ir.FieldExpr)).Ops, pair.Ref(ir.FieldVar)
			if len(ops) == 3 && ops[0] == ir.DWConstU && ops[2] == ir.DWStackValue && d.globals[ref] == 0 {
				d.globals[ref], _ = d.bits(ops[1], d.sizeOf(d.m.Node(ref).Ref(ir.FieldType)))
			}
		}
	}
	return attached
}

// namesAddress reports whether an expression does no more than say which address space a global is in.
func namesAddress(ops []uint64) bool {
	return len(ops) == 0 || len(ops) == 4 && ops[0] == ir.DWConstU && ops[2] == ir.DWSwap && ops[3] == ir.DWXDeref
}

func (d *definer) defineContents(unit *ir.Node) {
	for _, field := range [...]ir.Field{ir.FieldEnums, ir.FieldRetainedTypes, ir.FieldGlobals, ir.FieldImports} {
		for ref := range d.list(unit, field).Elements {
			d.retain(ref)
			d.drain()
		}
	}
	d.macros(unit)
}

func (d *definer) defineBody(b body) {
	if unit := d.m.Node(b.subprogram).Ref(ir.FieldUnit); d.kindOf(unit) == ir.DICompileUnit {
		d.unit = unit
		d.defineAll(task{node: unit})
	}
	for _, ref := range b.named {
		if !d.isWritten(ref) {
			d.defineAll(task{node: ref})
		}
	}
	if b.isEntry && b.subprogram != 0 && !d.isOpenCL() {
		unit := d.m.Node(d.unit)
		d.emit(spirv.DebugEntryPoint, d.id(task{node: b.subprogram}), d.id(task{node: d.unit}),
			d.textOf(unit, ir.FieldProducer), d.textOf(unit, ir.FieldCommandLine))
	}
}

// retain has a node written although nothing may name it.
func (d *definer) retain(ref ir.Meta) {
	if t, ok := d.entity(ref); ok {
		d.later(t)
	}
}

// entity is the task for a node that can be retained or imported.
func (d *definer) entity(ref ir.Meta) (task, bool) {
	if n := d.m.Node(ref); n.Kind == ir.DIGlobalVariableExpression {
		ref = n.Ref(ir.FieldVar)
	}
	switch n := d.m.Node(ref); n.Kind {
	case ir.DISubprogram:
		if flagsOf(n)&flagDefinition == 0 {
			return task{ref, declaration}, true
		}
		return task{node: ref}, true
	case ir.DIImportedEntity:
		// Readers that derive from llvm-spirv want an operand more than OpenCL.DebugInfo.100 has, and read past the end.
		return task{node: ref}, !d.isOpenCL()
	case ir.DIGlobalVariable, ir.DILocalVariable, ir.DINamespace, ir.DIModule:
		return task{node: ref}, true
	}
	if isMember(d.m.Node(ref)) {
		return task{node: ref}, isRecord(d.m.Node(d.m.Node(ref).Ref(ir.FieldScope)))
	}
	ref = d.visibleType(ref)
	return task{node: ref}, ref != 0
}

func (d *definer) compileUnit(n *ir.Node) {
	version := uint64(100)
	if d.isOpenCL() || d.is200() {
		version = 1 << 16
	}
	words := []spirv.Word{d.number(version), d.number(d.dwarfVersion()), d.source(n, 0, 0), d.number(d.languageOf(n))}
	if d.is200() {
		words = append(words, d.textOf(n, ir.FieldProducer))
	}
	d.write(spirv.DebugCompilationUnit, words...)
}

func (d *definer) dwarfVersion() uint64 {
	if version := d.m.ModuleFlag("Dwarf Version"); version != 0 {
		return d.m.IntOf(version)
	}
	const llvmDefault = 4
	return llvmDefault
}

func (d *definer) importedEntity(n *ir.Node) {
	const module, declared = 0, 1
	tag := uint64(declared)
	if n.Int(ir.FieldTag) == ir.TagImportedModule {
		tag = module
	}
	var entity spirv.ID
	t, ok := d.entity(n.Ref(ir.FieldEntity))
	if ok {
		entity, ok = d.need(t, strong)
	}
	if !ok {
		entity = d.none()
	}
	source, line, column := d.place(n)
	d.write(spirv.DebugImportedEntity, d.textOf(n, ir.FieldName), d.number(tag), source, entity, line, column, d.parent(n, strong))
}

// macros writes a unit's macros in the order in which the preprocessor met them.
func (d *definer) macros(unit *ir.Node) {
	type inclusion struct {
		file  ir.Meta
		nodes *ir.Node
		next  int
	}
	stack := []inclusion{{file: unit.Ref(ir.FieldFile), nodes: d.list(unit, ir.FieldMacros)}}
	entered, defined := map[*ir.Node]bool{}, map[string]spirv.ID{}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.next == top.nodes.Len() {
			delete(entered, top.nodes)
			stack = stack[:len(stack)-1]
			continue
		}
		n := d.m.Node(top.nodes.At(top.next))
		top.next++
		d.m.Charge(n.Pos, 1) // a header that is included twice is one node
		if nodes := d.list(n, ir.FieldNodes); n.Kind == ir.DIMacro {
			d.macro(n, d.file(top.file).path, defined)
		} else if n.Kind == ir.DIMacroFile && !entered[nodes] {
			entered[nodes] = true
			stack = append(stack, inclusion{file: n.Ref(ir.FieldFile), nodes: nodes})
		}
	}
}

func (d *definer) macro(n *ir.Node, path spirv.ID, defined map[string]spirv.ID) {
	name, line := d.m.Text(n.Ref(ir.FieldName)), d.number(n.Int(ir.FieldLine))
	identifier, _, _ := strings.Cut(name, "(")
	switch {
	case n.Int(ir.FieldTag) == ir.MacroUndef && defined[identifier] == 0:
		d.emit(spirv.DebugMacroUndef, path, line, d.none())
	case n.Int(ir.FieldTag) == ir.MacroUndef:
		d.emit(spirv.DebugMacroUndef, path, line, defined[identifier])
		delete(defined, identifier)
	case d.m.Text(n.Ref(ir.FieldValue)) == "":
		defined[identifier] = d.emit(spirv.DebugMacroDef, path, line, d.text(name))
	default:
		defined[identifier] = d.emit(spirv.DebugMacroDef, path, line, d.text(name), d.textOf(n, ir.FieldValue))
	}
}
