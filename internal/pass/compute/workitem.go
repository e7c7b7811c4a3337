package compute

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// builtIn is one of OpenCL's, in words. A host may cut a range into regions, of which Vulkan's built-ins know only one.
func (p *pass) builtIn(which spirv.BuiltIn, declared ir.Type) ir.Value {
	own := func(which spirv.BuiltIn) ir.Value { return p.BuiltIn(which, p.BuiltInType(which, declared)) }
	switch which {
	case spirv.BuiltInGlobalInvocationId:
		return p.Add(own(which), p.ofRange(abi.PushRegionOffset))
	case spirv.BuiltInWorkgroupId:
		return p.Add(own(which), p.ofRange(abi.PushRegionGroupOffset))
	case spirv.BuiltInGlobalSize:
		return p.ofRange(abi.PushGlobalSize)
	case spirv.BuiltInNumWorkgroups:
		return p.ofRange(abi.PushNumWorkgroups)
	case spirv.BuiltInGlobalOffset:
		return p.ofRange(abi.PushGlobalOffset)
	case spirv.BuiltInEnqueuedWorkgroupSize:
		return p.ofRange(abi.PushEnqueuedLocalSize)
	case spirv.BuiltInWorkgroupSize:
		return p.groupSize()
	case spirv.BuiltInGlobalLinearId:
		id := p.Sub(p.builtIn(spirv.BuiltInGlobalInvocationId, 0), p.ofRange(abi.PushGlobalOffset))
		return p.linear(id, p.ofRange(abi.PushGlobalSize))
	case spirv.BuiltInWorkDim:
		if p.out.WorkDimID == nil {
			id := p.newID()
			p.out.WorkDimID = &id
		}
		return p.launchConstant(*p.out.WorkDimID)
	case spirv.BuiltInSubgroupMaxSize:
		return own(spirv.BuiltInSubgroupSize)
	case spirv.BuiltInSubgroupSize: // that of this very subgroup, which may be the last
		most := own(which)
		return p.Intrinsic(ir.UMin, ir.I32, most, p.Sub(p.itemCount(), p.Mul(own(spirv.BuiltInSubgroupId), most)))
	case spirv.BuiltInNumEnqueuedSubgroups:
		most := own(spirv.BuiltInSubgroupSize)
		return p.Binary(ir.UDiv, p.Add(p.Reduce(p.ofRange(abi.PushEnqueuedLocalSize), p.Mul), p.With(ir.Sub, most, 1)), most)
	}
	return own(which)
}

// ofRange is a push constant of three words.
func (p *pass) ofRange(kind abi.Fact) ir.Value {
	at := slices.IndexFunc(p.out.PushConstants, func(c abi.PushConstant) bool { return c.Kind == kind })
	if at < 0 {
		at = len(p.out.PushConstants)
		p.out.PushConstants = append(p.out.PushConstants, abi.PushConstant{Kind: kind, Span: p.pushForAll(12)})
	}
	return p.read(p.push, p.Vector(3, ir.I32), uint64(p.out.PushConstants[at].Offset))
}

func (p *pass) launchConstant(id uint32) ir.Value {
	return p.Pure(spirv.OpSpecConstant, ir.I32, p.Word(id), p.Word(1))
}

func (p *pass) groupSize() ir.Value {
	return p.Build(p.Vector(3, ir.I32), func(i int) ir.Value { return p.launchConstant(p.out.GroupSizeIDs[i]) })
}

// itemCount is the number of items in the work-group, and itemIndex this one's among them.
func (p *pass) itemCount() ir.Value { return p.Reduce(p.groupSize(), p.Mul) }
func (p *pass) itemIndex() ir.Value { return p.BuiltIn(spirv.BuiltInLocalInvocationIndex, ir.I32) }

// linear numbers an id of up to three dimensions in a range of those sizes.
func (p *pass) linear(id, sizes ir.Value) ir.Value {
	index := p.Zero(p.SizeType())
	for i, lane := range slices.Backward(p.Members(id)) {
		index = p.Add(p.Mul(index, p.Fit(p.Member(sizes, i), p.SizeType())), p.Fit(lane, p.SizeType()))
	}
	return index
}
