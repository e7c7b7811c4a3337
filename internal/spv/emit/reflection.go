package emit

import (
	"fmt"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Reflect has Finish describe the kernels' interface. The reflection lists them in the module's order.
func (m *Module) Reflect(r *abi.Reflection) { m.reflection = r }

// fact writes an instruction of NonSemantic.ClspvReflection: ids, then numbers.
func (e *emitter) fact(f abi.Fact, ids []spirv.ID, numbers ...uint32) spirv.ID {
	return e.factOf(f, e.appendNumbers(ids, numbers...)...)
}

func (e *emitter) factOf(f abi.Fact, operands ...spirv.ID) spirv.ID {
	return e.w.Value(spirv.Op(f).In(spirv.ClspvReflection), e.typeID(ir.Void), operands...)
}

func (e *emitter) appendNumbers(ids []spirv.ID, numbers ...uint32) []spirv.ID {
	for _, n := range numbers {
		ids = append(ids, e.wordID(n))
	}
	return ids
}

// reflect names functions, so it must come after them.
func (e *emitter) reflect(entries []entry) []*spirv.Chunk {
	r := e.reflection
	if r == nil {
		return nil
	}
	e.declareGroupSize(r.GroupSizeIDs)
	if r.WorkDimID != nil {
		e.fact(abi.SpecConstantWorkDim, nil, *r.WorkDimID)
	}
	for _, p := range r.PushConstants {
		e.fact(p.Kind, nil, p.Offset, p.Size)
	}
	for _, s := range r.Samplers {
		e.fact(abi.LiteralSamplerFact, nil, s.Set, s.Binding, s.Mask)
	}
	e.reflectData(abi.PushConstantData, r.Constants)
	e.reflectData(abi.PushVariables, r.Variables)
	if p := r.Printf; p != nil {
		e.fact(abi.PushPrintfBuffer, nil, p.Offset, p.Size, p.BufferSize)
		for id, format := range p.Formats {
			e.fact(abi.PrintfInfo, []spirv.ID{e.wordID(uint32(id)), e.w.String(format.Text)}, format.Sizes...)
		}
	}
	for i, entry := range entries {
		e.Pos = entry.f.Pos
		e.blaming(func() { e.reflectKernel(&r.Kernels[i], entry.id) })
	}
	return []*spirv.Chunk{e.w.Finish()}
}

// declareGroupSize writes the constant that sets the size for all entry points. Unlike LocalSizeId, it needs no feature.
func (e *emitter) declareGroupSize(ids [3]uint32) {
	var d spirv.Draft
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBuiltIn, spirv.Word(spirv.BuiltInWorkgroupSize))
	e.w.Keep(e.w.DeclareDraft(&d, spirv.OpSpecConstantComposite, e.typeID(e.Vector(3, ir.I32)),
		e.launchConstant(ids[0]), e.launchConstant(ids[1]), e.launchConstant(ids[2])))
	e.fact(abi.SpecConstantWorkgroupSize, nil, ids[:]...)
}

func (e *emitter) launchConstant(id uint32) spirv.ID {
	return e.specConstant(ir.I32, e.Word(id), e.Word(1))
}

func (e *emitter) launchArray(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Fields) != 1 || len(info.Ints) < 4 || info.Ints[0] == 0 {
		diag.Fail(e.Pos, "%s needs an element, a divisor, an addend, a factor and a specialization constant", e.TypeName(t))
	}
	apply := func(op spirv.Op, x, y spirv.ID) spirv.ID {
		return e.w.Declare(spirv.OpSpecConstantOp, e.typeID(ir.I32), spirv.Word(op), x, y)
	}
	divisor, addend, length := info.Ints[0], info.Ints[1], e.wordID(info.Ints[2])
	for _, id := range info.Ints[3:] {
		length = apply(spirv.OpIMul, length, e.launchConstant(id))
	}
	length = apply(spirv.OpUDiv, apply(spirv.OpIAdd, length, e.wordID(addend)), e.wordID(divisor))
	return e.w.Declare(spirv.OpTypeArray, 0, e.typeID(info.Fields[0]), length)
}

func (e *emitter) reflectData(f abi.Fact, block *abi.DataBlock) {
	if block == nil {
		return
	}
	e.factOf(f, e.wordID(block.Offset), e.wordID(block.Size), e.w.String(block.Hex))
	for _, r := range block.Relocations {
		e.fact(abi.VariableRelocation, nil, r.Target, r.At, block.Size)
	}
}

func (e *emitter) reflectKernel(k *abi.Kernel, function spirv.ID) {
	var flags uint32
	if k.Prints {
		flags = 1
	}
	var attributes string
	if k.SubgroupSize != 0 {
		attributes = fmt.Sprintf("__attribute__((intel_reqd_sub_group_size(%d)))", k.SubgroupSize)
	}
	kernel := e.factOf(abi.KernelFact, function, e.w.String(k.Name), e.wordID(uint32(len(k.Arguments))), e.wordID(flags), e.w.String(attributes))
	if k.GroupSize != [3]uint32{} {
		e.fact(abi.RequiredWorkgroupSize, []spirv.ID{kernel}, k.GroupSize[:]...)
	}
	for i, a := range k.Arguments {
		operands := []spirv.ID{kernel, e.wordID(uint32(i))}
		if a.Descriptor != nil {
			operands = e.appendNumbers(operands, a.Set, a.Binding)
		}
		if a.Span != nil {
			operands = e.appendNumbers(operands, a.Offset, a.Size)
		}
		if a.SizeID != nil {
			operands = e.appendNumbers(operands, *a.SizeID, 1) // elements of one byte divide any size
		}
		e.factOf(a.Kind, append(operands, e.factOf(abi.ArgumentInfo, e.w.String(a.Name)))...)
	}
	for _, p := range k.PushConstants {
		e.fact(p.Kind, []spirv.ID{kernel}, p.Argument, p.Offset, p.Size)
	}
}
