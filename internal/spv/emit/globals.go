package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// globalID is the id of a variable or a function.
func (e *emitter) globalID(g *ir.Global) spirv.ID {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := e.globalIDs[g]
	if id == 0 {
		id = e.out.Reserve()
		e.globalIDs[g] = id
		if g.Func == nil {
			e.undefined = append(e.undefined, g)
		}
	}
	return id
}

// variable defines a global variable.
func (e *emitter) variable(g *ir.Global) {
	if e.t.IsLogical() {
		e.shaderVariable(g)
		return
	}
	space := e.Space(e.Const(g.Value).Type)
	if space == target.Private || space == target.Generic || space == target.Code {
		diag.Refuse(g.Pos, "%s is in address space %d, where SPIR-V has no global variables", g.Spelled(), space)
	}
	if e.Info(g.Type).Traits&ir.HasHandle != 0 && e.holdsMatrix(g.Type, map[ir.Type]bool{}) {
		diag.Refuse(g.Pos, "%s holds a cooperative matrix, which only a function's variable can", g.Spelled())
	}
	if space == target.Input && g.Init != 0 && !e.IsUndef(g.Init) {
		diag.Refuse(g.Pos, "%s is an input, which can have no initializer in SPIR-V", g.Spelled())
	}
	if space == target.Local && g.Init != 0 && !e.isBlank(g.Init) {
		diag.Refuse(g.Pos, "%s has an initializer that is not zero, and OpenCL does not initialize local memory", g.Spelled())
	}
	var d spirv.Draft
	e.w.NameIn(&d, spirv.Self, g.Name)
	if g.Constant {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationConstant)
	}
	if which, ok := abi.VariableNamed(g.Name); ok && g.Init == 0 {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBuiltIn, spirv.Word(which))
	}
	e.decorateAlignment(&d, spirv.Self, g.Align)
	e.decorateLinkage(&d, spirv.Self, g, g.Init != 0)
	e.decorateAttached(decorated{&d, spirv.Self, spirv.OpVariable, e.typeOf(g.Value)}, g.Attached)
	e.decorateByStrings(&d, spirv.Self, g.VariableAttrs)
	var init spirv.ID
	if g.Init != 0 && !e.IsUndef(g.Init) && (!e.IsZero(g.Init) || e.hasNull(g.Type)) {
		init = e.constantAs(g.Init, g.Type)
	}
	op, operands := e.variableOperands(e.storage(space), g.Type, init)
	e.w.Define(e.globalID(g), &d, op, e.typeID(e.typeOf(g.Value)), operands...)
}

// isBlank reports whether a constant holds nothing but zeros and undefined values.
func (e *emitter) isBlank(v ir.Value) bool {
	if c := e.Const(v); c.Kind == ir.ConstAggregate {
		return !slices.ContainsFunc(c.Elems, func(elem ir.Value) bool { return !e.isBlank(elem) })
	}
	return e.IsZero(v) || e.IsUndef(v)
}

// declaredBuiltIns are the built-in variables that the module declares, whether it reads them or not.
// One that would raise the version or need an extension stays only if it is read.
func (e *emitter) declaredBuiltIns() (ids []spirv.ID) {
	for _, g := range e.Globals {
		which, named := abi.VariableNamed(g.Name)
		for ref := range e.Node(g.Attached.Find(abi.Decorations)).Elements {
			if !named && e.numberAt(ref, 0) == uint32(spirv.DecorationBuiltIn) && e.Space(e.Const(g.Value).Type) == target.Input {
				ids = append(ids, e.globalID(g))
			}
		}
		if named && g.Init == 0 && e.globalIDs[g] == 0 && e.t.Offers(spirv.KindBuiltIn, uint32(which)) {
			if t := abi.BuiltInType(e.Interner, e.t.Environment, which, 0); t != 0 {
				e.Pos = g.Pos
				ids = append(ids, e.builtInVariable(which, t))
			}
		}
	}
	return ids
}

func (e *emitter) variableOperands(storage spirv.StorageClass, t ir.Type, init spirv.ID) (spirv.Op, []spirv.Word) {
	op, operands := spirv.OpVariable, append(e.words[:0], spirv.Word(storage))
	if e.untyped {
		op, operands = spirv.OpUntypedVariableKHR, append(operands, e.typeID(t))
	}
	if init != 0 {
		operands = append(operands, init)
	}
	return op, operands
}

func (e *emitter) decorateAlignment(d *spirv.Draft, id spirv.ID, align ir.Align) {
	if align != 0 && e.t.IsPhysical() {
		var few [2]spirv.Word
		e.w.DecorateIn(d, id, spirv.DecorationAlignment, spirv.AppendLiteral(few[:0], uint32(align.Bytes()))...)
	}
}

// isExported reports whether other modules can link to a definition.
func (e *emitter) isExported(g *ir.Global) bool {
	if e.t.IsVulkan() {
		return e.shaderExports(g)
	}
	return !g.Linkage.IsLocal() && g.Linkage != ir.AvailableExternally && g.Name != ""
}

func (e *emitter) decorateLinkage(d *spirv.Draft, id spirv.ID, g *ir.Global, defined bool) {
	linkage := spirv.Word(spirv.LinkageExport)
	switch {
	case !defined:
		linkage = spirv.LinkageImport
		if _, isBuiltIn := abi.VariableNamed(g.Name); !isBuiltIn {
			e.mu.Lock()
			e.imports = append(e.imports, g)
			e.mu.Unlock()
		}
	case !e.isExported(g):
		return
	case (g.Linkage == ir.LinkOnceODR || g.Linkage == ir.WeakODR) && e.t.Allows(spirv.KHR_linkonce_odr) && e.t.IsOpenCL():
		linkage = spirv.LinkageLinkOnceODR
	}
	e.w.DecorateIn(d, id, spirv.DecorationLinkageAttributes, append(spirv.AppendString(nil, g.Name), linkage)...)
}

// builtInVariable is the one variable that stands for a built-in.
func (e *emitter) builtInVariable(which spirv.BuiltIn, t ir.Type) spirv.ID {
	if e.t.IsVulkan() {
		return e.shaderBuiltIn(which, t)
	}
	for _, known := range e.builtIns {
		if known.which == which && known.t == t {
			return known.id
		}
	}
	var d spirv.Draft
	name := "__spirv_BuiltIn" + which.String()
	e.w.NameIn(&d, spirv.Self, name)
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationConstant)
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBuiltIn, spirv.Word(which))
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationLinkageAttributes, append(spirv.AppendString(nil, name), spirv.LinkageImport)...)
	op, operands := e.variableOperands(spirv.StorageInput, t, 0)
	id := e.w.DeclareDraft(&d, op, e.pointerType(spirv.StorageInput, t), operands...)
	e.builtIns = append(e.builtIns, builtInID{which, t, id})
	return id
}

type builtInID struct {
	which spirv.BuiltIn
	t     ir.Type
	id    spirv.ID
}
