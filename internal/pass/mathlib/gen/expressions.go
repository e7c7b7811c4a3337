package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/llspv/llspv/internal/ir"
)

func (t *translator) scalar(e ast.Expr) ir.Value { return t.value(e).scalar }

func (t *translator) values(list []ast.Expr) (values []value) {
	for _, e := range list {
		values = append(values, t.value(e))
	}
	return values
}

// index is an integer that must be known.
func (t *translator) index(e ast.Expr) int {
	n, known := t.Signed(t.scalar(e))
	if !known {
		t.refuse(e, "a number that is not constant here")
	}
	return int(n)
}

func (t *translator) value(e ast.Expr) value {
	if known := t.info.Types[e]; known.Value != nil {
		return value{scalar: t.constant(known.Value, t.scalarType(known.Type))}
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.value(e.X)
	case *ast.Ident:
		if table := t.tables[t.info.Uses[e]]; table != nil {
			return t.value(table)
		}
		return t.variables[t.info.Uses[e]]
	case *ast.SelectorExpr:
		return t.value(e.X).parts[t.info.Selections[e].Index()[0]]
	case *ast.IndexExpr:
		return t.element(t.value(e.X).parts, t.scalar(e.Index), 1)
	case *ast.SliceExpr:
		parts := t.value(e.X).parts
		if e.High != nil {
			parts = parts[:t.index(e.High)]
		}
		if e.Low != nil {
			parts = parts[t.index(e.Low):]
		}
		return value{parts: parts}
	case *ast.CompositeLit:
		return t.literal(e)
	case *ast.UnaryExpr:
		return value{scalar: t.unary(e, t.scalar(e.X))}
	case *ast.BinaryExpr:
		return value{scalar: t.binary(e, e.Op, t.info.TypeOf(e.X), t.scalar(e.X), t.scalar(e.Y))}
	case *ast.CallExpr:
		return t.call(e)
	}
	t.refuse(e, "this expression")
	return value{}
}

func (t *translator) constant(c constant.Value, of ir.Type) ir.Value {
	switch of {
	case ir.I1:
		return t.Bool(constant.BoolVal(c))
	case ir.I32:
		n, _ := constant.Int64Val(constant.ToInt(c))
		return t.Word(uint32(n))
	case ir.Float:
		x, _ := constant.Float32Val(c)
		return t.Real(of, float64(x))
	}
	x, _ := constant.Float64Val(c)
	return t.Real(of, x)
}

// literal takes all the fields, in their order.
func (t *translator) literal(e *ast.CompositeLit) (made value) {
	shape, isStruct := t.info.TypeOf(e).Underlying().(*types.Struct)
	for i, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && isStruct && types.ExprString(pair.Key) == shape.Field(i).Name() {
			element = pair.Value
		}
		made.parts = append(made.parts, t.value(element))
	}
	return made
}

// element selects by the bits of the index from that one up, so that windows which overlap share most selects.
// There is no memory: some drivers would copy a table for each invocation.
func (t *translator) element(elements []value, index ir.Value, bit int) value {
	if i, known := t.Unsigned(index); known {
		return elements[i]
	} else if bit >= len(elements) {
		return elements[0]
	}
	isSet := t.shared(t.Test(ir.NE, t.shared(t.With(ir.And, index, int64(bit))), 0))
	return value{scalar: t.pick(isSet, t.element(elements[bit:], index, 2*bit).scalar, t.element(elements[:len(elements)-bit], index, 2*bit).scalar)}
}

func (t *translator) call(e *ast.CallExpr) value {
	callee, args := ast.Unparen(e.Fun), t.values(e.Args)
	if t.info.Types[callee].IsType() {
		return value{scalar: t.convert(e, args[0].scalar, t.info.TypeOf(e.Args[0]), t.scalarType(t.info.TypeOf(callee)))}
	}
	if instantiated, ok := callee.(*ast.IndexExpr); ok {
		callee = instantiated.X
	}
	name, isName := callee.(*ast.Ident)
	typeArguments := t.info.Instances[name].TypeArgs
	if !isName {
		method := callee.(*ast.SelectorExpr)
		receiver, ok := t.info.TypeOf(method.X).(*types.Named)
		if !ok {
			t.refuse(e, "a call into another package")
		}
		name, typeArguments, args = method.Sel, receiver.TypeArgs(), append([]value{t.value(method.X)}, args...)
	}
	var float ir.Type
	if typeArguments.Len() > 0 {
		float = t.scalarType(typeArguments.At(0))
	}
	scalars := value{parts: args}.scalars()
	if name.Name == "min" || name.Name == "max" {
		keepsFirst := map[string]token.Token{"min": token.LSS, "max": token.GTR}[name.Name]
		return value{scalar: t.pick(t.binary(e, keepsFirst, t.info.TypeOf(e), scalars[0], scalars[1]), scalars[0], scalars[1])}
	} else if result := t.instruction(name.Name, float, scalars); result != 0 {
		return value{scalar: t.shared(result)}
	}
	function, ok := t.info.Uses[name].(*types.Func)
	if !ok {
		t.refuse(e, name.Name)
	}
	decl := t.functions[function.Origin()]
	if !name.IsExported() {
		return t.expand(decl, float, args)
	}
	return t.zero(t.info.TypeOf(e)).filled(t.Members(t.shared(t.Call(t.instances[instance{decl, float}], scalars...))))
}
