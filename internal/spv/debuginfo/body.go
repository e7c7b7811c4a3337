package debuginfo

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// cursor is the scope and the line that are in force. Both end with their block.
type cursor struct {
	scope, inlinedAt ir.Meta
	line, column     spirv.Word
	lineFile         *file
	// scopeFile is the file of fileScope.
	fileScope ir.Meta
	scopeFile *file
}

// BeginFunction comes before the OpFunction of a definition.
func (w *Writer) BeginFunction(f *ir.Func, id spirv.ID) {
	w.functions++
	w.current = body{id: id, isEntry: f.IsEntry(), named: w.current.named[:0]}
	w.cursor = cursor{}
	ref := f.Attached.Find("dbg")
	if ref == 0 && w.current.isEntry && w.target.FromHLSL() {
		ref = w.wrapped(f)
	}
	if w.kindOf(ref) == ir.DISubprogram {
		w.current.subprogram = ref
		if !w.set.IsNonSemantic() {
			w.setLine(ir.Loc{Scope: ref, Line: uint32(literal(w.m.Node(ref).Int(ir.FieldLine)))})
		}
	}
}

// wrapped finds the source's entry function in a shader's. Clang wraps it in a function
// that it does not describe, which runs the constructors of globals first.
func (w *Writer) wrapped(f *ir.Func) ir.Meta {
	var last ir.LocID
	for _, in := range f.All {
		last = cmp.Or(in.Loc, last)
	}
	const maxSteps = 1 << 12 // out of calls and blocks, which may form a loop
	loc := f.Loc(last)
	for range maxSteps {
		if loc.InlinedAt != 0 {
			loc = w.m.LocOf(loc.InlinedAt)
		} else if scope := w.m.Node(loc.Scope); isBlock(scope) {
			loc.Scope = scope.Ref(ir.FieldScope)
		} else {
			return loc.Scope
		}
	}
	return 0
}

// BeginCode comes after the variables of the entry block.
func (w *Writer) BeginCode() {
	if ref := w.current.subprogram; ref != 0 && w.HasVariables() {
		if id := w.name(ref); !w.isOpenCL() {
			w.emit(spirv.DebugFunctionDefinition, id, w.current.id)
		}
	}
}

// BeginBlock comes after each OpLabel.
func (w *Writer) BeginBlock() { w.scope, w.inlinedAt, w.line = 0, 0, 0 }

// EndFunction comes after the last block of f.
func (w *Writer) EndFunction(f *ir.Func) {
	if w.HasVariables() {
		w.bodies[f.Index] = w.current
		w.bodies[f.Index].named = slices.Clone(w.current.named)
	}
}

// name is the id of a node that Define will write.
func (w *Writer) name(ref ir.Meta) spirv.ID {
	index := w.m.NodeIndex(ref)
	slot := w.reserved.at(index)
	if stamp := grow.At(&w.stamps, uint32(index)); *stamp != w.functions {
		*stamp = w.functions
		w.current.named = append(w.current.named, ref)
		if slot.Load() == 0 {
			slot.CompareAndSwap(0, uint32(w.out.Reserve()))
		}
	}
	return spirv.ID(slot.Load())
}

// Locate puts the instructions that follow at loc, which may be zero.
func (w *Writer) Locate(loc ir.Loc) {
	if w.HasVariables() {
		w.setScope(loc)
	}
	w.setLine(loc)
}

// setScope leaves code without a location in the scope around it: LLVM, which many
// drivers translate back to, wants every call of a described function to have one.
func (w *Writer) setScope(loc ir.Loc) {
	if loc.Scope == w.scope && loc.InlinedAt == w.inlinedAt && loc.Scope != 0 {
		return
	}
	if !w.isLocalScope(loc.Scope) {
		loc = (ir.Loc{Scope: w.current.subprogram})
		if w.scope != 0 || loc.Scope == 0 {
			return
		}
	}
	w.scope, w.inlinedAt = loc.Scope, loc.InlinedAt
	if w.kindOf(loc.InlinedAt) == ir.DILocation {
		w.emit(spirv.DebugScope, w.name(loc.Scope), w.name(loc.InlinedAt))
	} else {
		w.emit(spirv.DebugScope, w.name(loc.Scope))
	}
}

func (w *Writer) setLine(loc ir.Loc) {
	line, column := literal(uint64(loc.Line)), literal(uint64(loc.Column))
	if line == 0 {
		w.endLine()
		return
	}
	if loc.Scope != w.fileScope || w.scopeFile == nil {
		w.fileScope = loc.Scope
		if ref := w.m.Node(loc.Scope).Ref(ir.FieldFile); w.scopeFile == nil || ref != w.scopeFile.node {
			w.scopeFile = w.file(ref)
		}
	}
	f := w.scopeFile
	if line == w.line && column == w.column && f == w.lineFile {
		return
	}
	w.line, w.column, w.lineFile = line, column, f
	if !w.set.IsNonSemantic() {
		w.out.Emit(spirv.OpLine, f.path, line, column)
		return
	}
	source := f.bare
	if f.holds(uint64(line), uint64(column)) {
		source = w.name(f.node)
	}
	line, column = w.constant(uint32(line)), w.constant(uint32(column))
	w.emit(spirv.DebugLine, source, line, line, column, column)
}

func (w *Writer) endLine() {
	if w.line == 0 {
		return
	}
	w.line = 0
	if w.set.IsNonSemantic() {
		w.emit(spirv.DebugNoLine)
	} else {
		w.out.Emit(spirv.OpNoLine)
	}
}

// Binding says what an id is to a variable.
type Binding uint8

const (
	IsValue   Binding = iota
	IsStorage         // an OpVariable or OpFunctionParameter that is the variable's address
	IsAddress         // any other pointer to it, which DebugDeclare does not take
)

// Bind describes a variable from here on. An id of zero says that its value is lost.
// The module must be one that HasVariables.
func (w *Writer) Bind(loc ir.Loc, variable, expr ir.Meta, id spirv.ID, binding Binding) {
	if w.kindOf(variable) != ir.DILocalVariable {
		return
	}
	// A value's line is mostly 0, and no debugger stops at it.
	w.setScope(loc)
	if binding != IsValue {
		w.setLine(loc)
	}
	key := expressionKey{node: expr}
	switch {
	case id == 0:
		key.form = fragmentOnly
	case binding == IsAddress:
		key.form = dereferenced
	}
	e := w.expression(key)
	if e.lost {
		if w.undefined == 0 {
			w.undefined = w.out.Declare(spirv.OpUndef, w.word())
		}
		id, binding = w.undefined, IsValue
	}
	if binding == IsStorage {
		w.emit(spirv.DebugDeclare, w.name(variable), id, e.id)
	} else {
		w.emit(spirv.DebugValue, w.name(variable), id, e.id)
	}
}
