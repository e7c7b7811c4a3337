package debuginfo

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Locator follows the scopes and lines in one function at a time, and keeps a builder's location up to date.
// All code of a described function has a location, as LLVM wants of its calls.
type Locator struct {
	r          *Reader
	b          *ir.Builder
	subprogram ir.Meta
	// scope lies in the subprogram, or else inlinedAt leads there.
	scope           lifted
	inlinedAt, file ir.Meta
	line, column    uint32
	// inFile has the scopes that were made for lines in another file than their scope's.
	inFile map[[2]ir.Meta]ir.Meta
}

// Description says what an id is to a variable.
type Description struct {
	Value spirv.ID
	// Lost is set if the value cannot be told.
	Lost                 bool
	op                   ir.Op
	variable, expression ir.Meta
	loc                  ir.Loc
}

// Begin starts on the builder's function. subprogram is what Describe returned for it.
func (l *Locator) Begin(r *Reader, b *ir.Builder, subprogram ir.Meta) {
	*l = Locator{r: r, b: b, subprogram: subprogram}
	l.EndBlock()
}

// EndBlock ends the scope and the line.
func (l *Locator) EndBlock() {
	if l.subprogram != 0 {
		l.scope, l.inlinedAt, l.file, l.line, l.column = lifted{node: l.subprogram, function: l.subprogram}, 0, 0, 0, 0
		l.update()
	}
}

func (l *Locator) known(id spirv.ID) lifted { return l.r.lifted[l.r.code.NumberOf(id)] }

// Take follows an OpLine, an OpNoLine or a debug instruction. If it describes a variable, that is for the caller to Bind.
func (l *Locator) Take(in *spirv.Inst) (d Description, describes bool) {
	if l.subprogram == 0 {
		return d, false
	}
	switch o := (instruction{l.r, *in}); {
	case in.Op == spirv.OpLine:
		l.file, l.line, l.column = l.r.fileIDs[in.Args[0]], uint32(in.Args[1]), uint32(column(uint64(in.Args[2])))
	case o.is(spirv.DebugLine):
		l.file, l.line, l.column = l.r.fileIDs[o.id(0)], uint32(o.number(1)), uint32(column(o.number(3)))
	case in.Op == spirv.OpNoLine || o.is(spirv.DebugNoLine):
		l.file, l.line, l.column = 0, 0, 0
	case o.is(spirv.DebugScope) || o.is(spirv.DebugNoScope):
		scope, call := l.r.asLocalScope(l.known(o.id(0))), l.known(o.id(1))
		if l.b.Node(call.node).Kind != ir.DILocation {
			call = lifted{function: scope.function}
		}
		l.scope, l.inlinedAt = scope, call.node
		if scope.node == 0 || call.function != l.subprogram {
			l.scope, l.inlinedAt = lifted{node: l.subprogram, function: l.subprogram}, 0
		}
	case o.is(spirv.DebugDeclare):
		return l.describe(ir.DbgDeclare, o)
	case o.is(spirv.DebugValue):
		return l.describe(ir.DbgValue, o)
	}
	l.update()
	return d, false
}

func (l *Locator) update() {
	scope := l.scope.node
	if l.file != 0 && l.file != l.b.Node(scope).Ref(ir.FieldFile) {
		key := [2]ir.Meta{scope, l.file}
		if l.inFile[key] == 0 {
			if l.inFile == nil {
				l.inFile = map[[2]ir.Meta]ir.Meta{}
			}
			l.inFile[key] = l.b.NewNode(ir.DILexicalBlockFile, false, appendFields(nil, []field{ref(ir.FieldScope, scope), ref(ir.FieldFile, l.file)}))
		}
		scope = l.inFile[key]
	}
	l.b.Loc = l.b.F.NewLoc(ir.Loc{Line: l.line, Column: l.column, Scope: scope, InlinedAt: l.inlinedAt})
}

func (l *Locator) describe(op ir.Op, o instruction) (Description, bool) {
	variable := l.known(o.id(0))
	n := l.b.Node(variable.node)
	d := Description{Value: o.id(1), op: op, variable: variable.node, expression: l.known(o.id(2)).node, loc: l.b.F.Loc(l.b.Loc)}
	if l.b.Node(d.expression).Kind != ir.DIExpression || len(o.Args) > 3 {
		d.expression, d.Lost = l.r.empty, true
	}
	// A part must lie inside its variable, and be less than all of it.
	if _, part := cutFragment(l.b.Node(d.expression).Ops); part != nil {
		if size := l.r.sizeOf(n.Ref(ir.FieldType)); part[1]+part[2] > size || part[2] == size {
			return d, false
		}
	}
	if variable.function != l.scope.function {
		d.loc = ir.Loc{Line: uint32(n.Int(ir.FieldLine)), Scope: n.Ref(ir.FieldScope)}
	}
	return d, n.Kind == ir.DILocalVariable && (variable.function == l.scope.function || variable.function == l.subprogram)
}

// Bind adds the record for a description, whose id has that value.
func (l *Locator) Bind(d Description, value ir.Value) {
	if d.op == ir.DbgDeclare && !l.b.IsPointer(l.b.TypeOf(value)) {
		return
	}
	outer := l.b.Loc
	l.b.Loc = l.b.F.NewLoc(d.loc)
	l.b.Emit(ir.Inst{Op: d.op, Type: ir.Void}, value, d.variable.Value(), d.expression.Value())
	l.b.Loc = outer
}
