package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// expand runs a function's body. A receiver is the first argument.
func (t *translator) expand(decl *ast.FuncDecl, float ir.Type, args []value) value {
	caller, signature := t.frame, t.signature(decl)
	defer func() { t.frame = caller }()
	t.frame = frame{float, map[types.Object]value{}}
	if signature.Recv() != nil {
		t.variables[signature.Recv()], args = args[0], args[1:]
	}
	for i, arg := range args {
		t.variables[signature.Params().At(i)] = arg
	}
	for result := range signature.Results().Variables() {
		if result.Name() != "" {
			t.variables[result] = t.zero(result.Type())
		}
	}
	return *t.run(decl.Body.List)
}

// run gives what the statements return, or nil if they come to their end.
func (t *translator) run(list []ast.Stmt) *value {
	for i, statement := range list {
		if choice, ok := statement.(*ast.SwitchStmt); ok && choice.Init == nil && choice.Tag == nil {
			statement = asIf(choice.Body.List)
		}
		switch s := statement.(type) {
		case *ast.ReturnStmt:
			results := t.values(s.Results)
			if len(results) == 1 {
				return &results[0]
			}
			return &value{parts: results}
		case *ast.IfStmt:
			return t.ifStatement(s, list[i+1:])
		case *ast.BlockStmt:
			return t.run(slices.Concat(s.List, list[i+1:]))
		case *ast.AssignStmt:
			t.assignment(s)
		case *ast.DeclStmt:
			for _, name := range s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Names {
				t.assign(name, t.zero(t.info.TypeOf(name)))
			}
		case *ast.RangeStmt:
			t.unroll(s)
		case *ast.ForStmt:
			t.loop(s)
		default:
			t.refuse(s, "this statement")
		}
	}
	return nil
}

func asIf(clauses []ast.Stmt) ast.Stmt {
	if len(clauses) == 0 {
		return &ast.BlockStmt{}
	}
	clause := clauses[0].(*ast.CaseClause)
	if clause.List == nil {
		return &ast.BlockStmt{List: clause.Body}
	}
	return &ast.IfStmt{If: clause.Pos(), Cond: clause.List[0], Body: &ast.BlockStmt{List: clause.Body}, Else: asIf(clauses[1:])}
}

// ifStatement runs the rest too. After an arm that returns, that is part of the other arm.
func (t *translator) ifStatement(s *ast.IfStmt, rest []ast.Stmt) *value {
	if s.Init != nil {
		t.refuse(s, "an if with a statement")
	}
	var otherwise []ast.Stmt
	if s.Else != nil {
		otherwise = []ast.Stmt{s.Else}
	}
	if _, returns := s.Body.List[len(s.Body.List)-1].(*ast.ReturnStmt); returns {
		otherwise, rest = append(otherwise, rest...), nil
	}
	call, branches := s.Cond.(*ast.CallExpr)
	branches = branches && types.ExprString(call.Fun) == "rarely"
	result := t.choose(s, t.scalar(s.Cond), branches, func() *value { return t.run(s.Body.List) }, func() *value { return t.run(otherwise) })
	if result != nil {
		return result
	}
	return t.run(rest)
}

// inScope lists the frame's variables in the order of the source.
func (t *translator) inScope() []types.Object {
	return slices.SortedFunc(maps.Keys(t.variables), func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
}

func (t *translator) state(variables []types.Object) (state value) {
	for _, variable := range variables {
		state.parts = append(state.parts, t.variables[variable])
	}
	return state
}

func (t *translator) setState(variables []types.Object, state value) {
	for i, variable := range variables {
		t.variables[variable] = state.parts[i]
	}
}

// choose joins what the two arms return, or else their variables: by phis if it branches, and else by selects.
func (t *translator) choose(at ast.Node, condition ir.Value, branches bool, arms ...func() *value) *value {
	if holds, known := t.Unsigned(condition); known {
		return arms[1-holds]()
	}
	var starts, ends [2]ir.Block
	var join ir.Block
	if branches {
		starts[0], starts[1], join = t.F.NewBlock(""), t.F.NewBlock(""), t.F.NewBlock("")
		t.BranchIf(condition, starts[0], starts[1])
	}
	scope, before, known := t.inScope(), t.variables, t.known
	var outcomes [2]value
	var returned [2]*value
	for i, arm := range arms {
		t.variables = maps.Clone(before)
		if branches {
			t.Start(starts[i])
			t.known = maps.Clone(known)
		}
		returned[i] = arm()
		state := t.state(scope)
		outcomes[i], ends[i] = *cmp.Or(returned[i], &state), t.Block()
		if branches {
			t.Branch(join)
		}
	}
	if (returned[0] == nil) != (returned[1] == nil) {
		t.refuse(at, "an arm that only may return")
	}
	if branches {
		t.Start(join)
		t.known = known
	}
	joined, others := outcomes[0].scalars(), outcomes[1].scalars()
	for i, other := range others {
		if branches && joined[i] != other {
			joined[i] = t.Emit(ir.Inst{Op: ir.Phi, Type: t.TypeOf(other)}, joined[i], ends[0].Value(), other, ends[1].Value())
		} else {
			joined[i] = t.pick(condition, joined[i], other)
		}
	}
	outcome := outcomes[0].filled(joined)
	t.variables = before
	if returned[0] != nil {
		return &outcome
	}
	t.setState(scope, outcome)
	return nil
}

func (t *translator) body(block *ast.BlockStmt) {
	if t.run(block.List) != nil {
		t.refuse(block, "a return from a loop")
	}
}

func (t *translator) unroll(s *ast.RangeStmt) {
	over := t.value(s.X)
	if over.scalar != 0 {
		over.parts = make([]value, t.index(s.X))
	}
	for i, element := range over.parts {
		t.assign(s.Key, value{scalar: t.Word(uint32(i))})
		t.assign(s.Value, element)
		t.body(s.Body)
	}
}

func (t *translator) loop(s *ast.ForStmt) {
	if s.Init != nil || s.Post != nil || s.Cond == nil {
		t.refuse(s, "a loop with more than a condition")
	}
	assigned := map[types.Object]bool{}
	ast.Inspect(s.Body, func(n ast.Node) bool {
		if assignment, ok := n.(*ast.AssignStmt); ok {
			for _, target := range assignment.Lhs {
				name, ok := target.(*ast.Ident)
				if !ok {
					t.refuse(target, "a change to a part, in a loop,")
				}
				assigned[t.info.ObjectOf(name)] = true
			}
		}
		return true
	})
	carried := slices.DeleteFunc(t.inScope(), func(variable types.Object) bool { return !assigned[variable] })
	t.choose(s, t.scalar(s.Cond), true, func() *value {
		initial := t.state(carried)
		t.Loop(initial.scalars(), func(state []ir.Value) ([]ir.Value, ir.Value) {
			t.setState(carried, initial.filled(state))
			t.body(s.Body)
			return t.state(carried).scalars(), t.scalar(s.Cond)
		})
		return nil
	}, func() *value { return nil })
}

func (t *translator) assignment(s *ast.AssignStmt) {
	values := t.values(s.Rhs)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		operator := s.Tok - token.ADD_ASSIGN + token.ADD
		values[0].scalar = t.binary(s, operator, t.info.TypeOf(s.Lhs[0]), t.scalar(s.Lhs[0]), values[0].scalar)
	}
	if len(values) < len(s.Lhs) {
		values = values[0].parts
	}
	for i, target := range s.Lhs {
		t.assign(target, values[i])
	}
}

func (t *translator) assign(target ast.Expr, v value) {
	assignPart := func(whole ast.Expr, i int) {
		parts := slices.Clone(t.value(whole).parts)
		parts[i] = v
		t.assign(whole, value{parts: parts})
	}
	switch target := target.(type) {
	case nil:
	case *ast.Ident:
		if target.Name != "_" {
			t.variables[t.info.ObjectOf(target)] = v
		}
	case *ast.SelectorExpr:
		assignPart(target.X, t.info.Selections[target].Index()[0])
	case *ast.IndexExpr:
		assignPart(target.X, t.index(target.Index))
	default:
		t.refuse(target, "an assignment to this")
	}
}
