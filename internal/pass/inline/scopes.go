package inline

import "github.com/llspv/llspv/internal/ir"

// FlattenScopes describes the code that was inlined into f as lexical blocks of f. Its lines and variables stay, and its
// frames go. This is for NonSemantic.Shader.DebugInfo.200, where drivers and the validator disagree on the operands of
// DebugInlinedAt, so that none can be written.
func FlattenScopes(x *ir.Interner, f *ir.Func) {
	s := flattener{x, map[instance]ir.Meta{}}
	flat := map[ir.LocID]ir.LocID{}
	for _, in := range f.All {
		loc := f.Loc(in.Loc)
		if loc.InlinedAt == 0 {
			continue
		}
		if args := f.Args(in); in.Op.IsDebug() && args[1].IsMeta() {
			args[1] = s.copyOf(instance{args[1].Meta(), loc.InlinedAt}, 0).Value()
		}
		if flat[in.Loc] == 0 {
			flat[in.Loc] = f.NewLoc(ir.Loc{Line: loc.Line, Column: loc.Column, Scope: s.copyOf(instance{loc.Scope, loc.InlinedAt}, 0)})
		}
		in.Loc = flat[in.Loc]
	}
}

// instance is a scope or a variable of a function, at one place where that was inlined.
type instance struct{ node, inlinedAt ir.Meta }

type flattener struct {
	*ir.Interner
	copies map[instance]ir.Meta
}

// maxNesting bounds the walk out of scopes and calls, which nothing has checked for cycles.
const maxNesting = 1 << 12

func (s flattener) copyOf(of instance, depth int) ir.Meta {
	if of.inlinedAt == 0 {
		return of.node
	}
	if made, known := s.copies[of]; known || depth > maxNesting {
		return made
	}
	s.copies[of] = 0
	n := s.Node(of.node)
	kind, around := n.Kind, instance{n.Ref(ir.FieldScope), of.inlinedAt}
	fields := []ir.Field{ir.FieldFile, ir.FieldLine, ir.FieldColumn, ir.FieldDiscriminator}
	switch kind {
	case ir.DISubprogram:
		call := s.LocOf(of.inlinedAt)
		kind, around = ir.DILexicalBlock, instance{call.Scope, call.InlinedAt}
	case ir.DILocalVariable:
		fields = append(fields, ir.FieldName, ir.FieldType) // and no longer a parameter
	case ir.DILexicalBlock, ir.DILexicalBlockFile:
	default:
		return 0
	}
	var ops []uint64
	for _, field := range fields {
		ops = ir.AppendField(ops, field, n.Int(field))
	}
	ops = ir.AppendField(ops, ir.FieldScope, uint64(s.copyOf(around, depth+1)))
	s.copies[of] = s.NewNode(kind, true, ops)
	return s.copies[of]
}
