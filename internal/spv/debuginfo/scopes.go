package debuginfo

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func isBlock(n *ir.Node) bool {
	return n.Kind == ir.DILexicalBlock || n.Kind == ir.DILexicalBlockFile || isNamespace(n)
}

func isNamespace(n *ir.Node) bool {
	return n.Kind == ir.DINamespace || n.Kind == ir.DIModule || n.Kind == ir.DICommonBlock
}

// parent is the scope that n is declared in.
func (d *definer) parent(n *ir.Node, e edge) spirv.ID {
	ref := n.Ref(ir.FieldScope)
	// A change of file opens no scope: what is declared after it is still visible when it ends.
	if d.kindOf(ref) == ir.DILexicalBlockFile {
		ref = d.core(ref).node
	}
	scope := d.m.Node(ref)
	if isRecord(scope) || isBlock(scope) || scope.Kind == ir.DISubprogram || scope.Kind == ir.DICompileUnit {
		// An outline must not draw in the struct around it, which is likely the cause of the cut.
		if d.top().role != outline || !isRecord(scope) || d.isWritten(ref) {
			if id, ok := d.need(task{node: ref}, e); ok {
				return id
			}
		}
		if isRecord(scope) {
			if id, ok := d.need(task{ref, outline}, strong); ok {
				return id
			}
		}
	}
	unit := n.Ref(ir.FieldUnit)
	if d.kindOf(unit) != ir.DICompileUnit {
		unit = d.unit
	}
	id, _ := d.need(task{node: unit}, strong)
	return id
}

func (d *definer) lexicalBlock(n *ir.Node) {
	source, line, column := d.place(n)
	parent := d.parent(n, strong)
	if isNamespace(n) {
		words := []spirv.Word{source, line, column, parent, d.textOf(n, ir.FieldName)}
		if d.is200() {
			words = append(words, d.out.Declare(spirv.OpConstantFalse, d.out.Declare(spirv.OpTypeBool, 0))) // not inline
		}
		d.write(spirv.DebugLexicalBlock, words...)
		return
	}
	// Intel's driver takes the id of the column for the column, and LLVM takes no column without a line.
	if n.Int(ir.FieldLine) == 0 && d.set.IsNonSemantic() && d.target.IsOpenCL() {
		source, line = d.source(n, 1, 0), d.number(1)
	}
	// The validator does not take a DebugLexicalBlockDiscriminator for a scope, so it stands beside one.
	if d.write(spirv.DebugLexicalBlock, source, line, column, parent) && n.Int(ir.FieldDiscriminator) != 0 {
		d.emit(spirv.DebugLexicalBlockDiscriminator, source, d.number(n.Int(ir.FieldDiscriminator)), d.id(d.top().task))
	}
}

func (d *definer) defineInlinedAt(n *ir.Node) {
	scope, ok := spirv.ID(0), d.isLocalScope(n.Ref(ir.FieldScope))
	if ok {
		scope, ok = d.need(task{node: n.Ref(ir.FieldScope)}, strong)
	}
	if !ok {
		scope = d.id(task{node: d.unit})
	}
	words := append(make([]spirv.Word, 0, 3), d.number(n.Int(ir.FieldLine)), scope)
	words = d.appendOptional(words, task{node: n.Ref(ir.FieldInlinedAt)}, d.kindOf(n.Ref(ir.FieldInlinedAt)) == ir.DILocation)
	d.write(spirv.DebugInlinedAt, words...)
}

// appendOptional adds a last operand, if the node is there and closes no cycle.
func (d *definer) appendOptional(words []spirv.Word, t task, isThere bool) []spirv.Word {
	if isThere {
		if id, ok := d.need(t, strong); ok {
			return append(words, id)
		}
	}
	return words
}

// declared starts the operands of a function or a variable: its name, type, place and parent.
func (d *definer) declared(n *ir.Node, typ spirv.ID, e edge) []spirv.Word {
	source, line, column := d.place(n)
	d.operands = append(d.operands[:0], d.textOf(n, ir.FieldName), typ, source, line, column, d.parent(n, e))
	return d.operands
}

func (d *definer) function(t task, n *ir.Node) {
	words := append(d.declared(n, d.signature(n.Ref(ir.FieldType)), weak), d.textOf(n, ir.FieldLinkageName))
	flags := flagsOf(n)
	if t.role == declaration {
		d.write(spirv.DebugFunctionDeclaration, append(words, d.number(flags))...)
		return
	}
	body := d.functionIDs[t.node]
	if body != 0 {
		flags |= flagDefinition
	}
	words = append(words, d.number(flags), d.number(n.Int(ir.FieldScopeLine)))
	if d.isOpenCL() {
		if body == 0 {
			body = d.none()
		}
		words = append(words, body)
	}
	declared := n.Ref(ir.FieldDeclaration)
	words = d.appendOptional(words, task{declared, declaration}, d.kindOf(declared) == ir.DISubprogram)
	if d.write(spirv.DebugFunction, words...) {
		d.retainTemplate(t.node, n)
		for ref := range d.list(n, ir.FieldRetainedNodes).Elements {
			d.retain(ref)
		}
	}
}

// signature is a function's type. Where only lines were asked for, it may have none.
func (d *definer) signature(ref ir.Meta) spirv.ID {
	if d.kindOf(ref) == ir.DISubroutineType {
		if id, ok := d.need(task{node: ref}, strong); ok {
			return id
		}
	}
	return d.intern(spirv.DebugTypeFunction, d.number(0), d.void())
}

func (d *definer) localVariable(n *ir.Node) {
	words := append(d.declared(n, d.typeIn(n, ir.FieldType), strong), d.number(flagsOf(n)))
	if number := n.Int(ir.FieldArg); number != 0 {
		words = append(words, d.number(number))
	}
	d.write(spirv.DebugLocalVariable, words...)
}

func (d *definer) globalVariable(ref ir.Meta, n *ir.Node) {
	variable := d.globals[ref]
	if variable == 0 {
		variable = d.none()
	}
	words := append(d.declared(n, d.typeIn(n, ir.FieldType), strong), d.textOf(n, ir.FieldLinkageName), variable, d.number(flagsOf(n)))
	member := d.m.Node(n.Ref(ir.FieldDeclaration))
	isStatic := isMember(member) && member.Int(ir.FieldTag) != ir.TagInheritance && isRecord(d.m.Node(member.Ref(ir.FieldScope)))
	if isStatic {
		// A reader makes a member when it meets the struct that lists it.
		d.need(task{node: member.Ref(ir.FieldScope)}, strong)
	}
	d.write(spirv.DebugGlobalVariable, d.appendOptional(words, task{node: n.Ref(ir.FieldDeclaration)}, isStatic)...)
}
