package compute

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/mem2reg"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// maxUniform is the bytes of a uniform buffer that every device has.
const maxUniform = 16384

// kernel is one whose interface is being laid out.
type kernel struct {
	*pass
	abi.Kernel
	f      *ir.Func
	params []ir.Type
	// pushed is where its push constants end so far.
	pushed     uint32
	usesImages bool
	texels     []texel // by parameter
	// values is the block that has the values and the addresses.
	values *ir.Global
}

func (p *pass) newKernel(f *ir.Func) *kernel {
	if f.Result != ir.Void || f.Variadic {
		diag.Refuse(f.Pos, "the kernel %s must return nothing, and take a fixed number of arguments", f.Spelled())
	}
	k := &kernel{pass: p, Kernel: abi.Kernel{Name: f.Name}, f: f, params: p.Info(p.Signature(f)).Fields, pushed: p.shared, texels: make([]texel, len(f.Params))}
	if size := f.Attached.Find("reqd_work_group_size"); size != 0 {
		k.requireGroupSize(p.Node(size), 0)
	}
	size := cmp.Or(f.Attached.Find("intel_reqd_sub_group_size"), f.Attached.Find("reqd_sub_group_size"))
	k.SubgroupSize = uint32(max(0, int32(p.IntOf(p.Node(size).At(0)))))
	k.surveyImages()
	return k
}

func (k *kernel) requireGroupSize(n *ir.Node, first int) {
	for i := range k.GroupSize {
		k.GroupSize[i] = max(1, uint32(k.IntOf(n.At(first+i))))
	}
}

// takeModes moves the listed execution modes that are the host's business to the reflection, and drops the hints.
func (p *pass) takeModes(kernels []*kernel) {
	byFunc := map[*ir.Func]*kernel{}
	for _, k := range kernels {
		byFunc[k.f] = k
	}
	for i, named := range p.Named {
		if named.Name != abi.ExecutionModes {
			continue
		}
		p.Named[i].Nodes = slices.DeleteFunc(named.Nodes, func(ref ir.Meta) bool {
			n := p.Node(ref)
			switch k, mode := byFunc[p.FuncOf(p.Base(n.At(0).Const()))], spirv.ExecutionMode(p.IntOf(n.At(1))); {
			case k == nil:
			case mode == spirv.ModeLocalSize || mode == spirv.ModeLocalSizeId:
				k.requireGroupSize(n, 2)
			case mode == spirv.ModeSubgroupSize:
				k.SubgroupSize = uint32(p.IntOf(n.At(2)))
			default:
				return mode.IsHint() || mode == spirv.ModeContractionOff || mode == spirv.ModeVecTypeHint || mode == spirv.ModeLocalSizeHint
			}
			return true
		})
	}
}

func (k *kernel) convert() {
	f := k.f
	k.Pos = f.Pos
	k.layOut()
	if k.usesImages {
		k.lowerImages()
	}
	var replaced ir.Replacements
	copies := false
	k.atStart(f, func() {
		for i, param := range f.Params {
			replaced.Set(param, k.receive(i))
			copies = copies || k.isCopied(i)
		}
	})
	replaced.Apply(f)
	f.Params, f.ParamAttrs, f.Type = nil, nil, k.FuncType(ir.Void, nil, false)
	f.Entry.Stage, f.Entry.GroupSize = ir.ComputeStage, k.GroupSize
	if copies {
		mem2reg.Promote(k.Builder, f)
	} else {
		k.RemoveDead(f, true)
	}
}

// isCopied reports whether a parameter points to a value that the host passes.
func (k *kernel) isCopied(i int) bool {
	return k.IsPointer(k.params[i]) && k.f.ParamAttrs[i].Has(ir.ByVal|ir.ByRef)
}

// layOut describes the arguments. The values and addresses are push constants if they all fit, and else in a uniform buffer.
func (k *kernel) layOut() {
	next := abi.Descriptor{Set: uint32(min(1, len(k.out.Samplers)))}
	descriptor := func() *abi.Descriptor {
		next.Binding++
		return &abi.Descriptor{Set: next.Set, Binding: next.Binding - 1}
	}
	size, id := uint64(0), k.nextID
	k.Arguments = make([]abi.Argument, len(k.params))
	for i := range k.Arguments {
		of := func(kind string) string { return k.Text(k.Node(k.f.Attached.Find(kind)).At(i)) }
		a := &k.Arguments[i]
		a.Name, a.Type = cmp.Or(of("kernel_arg_name"), k.f.NameOf(k.f.Params[i])), of("kernel_arg_type")
		t := k.params[i]
		if k.isCopied(i) {
			t, a.Kind = k.f.ParamAttrs[i].Pointee, abi.ArgumentPodPushConstant
		} else {
			a.Kind = k.kindOf(t)
		}
		switch a.Kind {
		case abi.ArgumentWorkgroup:
			own := id
			a.SizeID, id = &own, id+1
		case abi.ArgumentPodPushConstant, abi.ArgumentPointerPushConstant:
			a.Span, size = &abi.Span{Offset: uint32(size), Size: uint32(k.Info(t).Size)}, ir.AlignUp(size+k.Info(t).Size, 4)
			diag.Limit(k.Pos, "the bytes of a kernel's arguments on Vulkan", size, maxUniform)
		default:
			a.Descriptor = descriptor()
		}
	}
	if uint64(k.pushed)+size <= maxPushed {
		k.pushValues(uint32(size))
	} else {
		k.bindValues(uint32(size), descriptor())
	}
}

func (k *kernel) kindOf(t ir.Type) abi.Fact {
	image, isImage := abi.ImageOf(k.Module, t)
	switch info := k.Info(t); {
	case isImage && image.Dim == spirv.DimBuffer && k.isReadOnly(t):
		return abi.ArgumentUniformTexelBuffer
	case isImage && image.Dim == spirv.DimBuffer:
		return abi.ArgumentStorageTexelBuffer
	case isImage && k.isReadOnly(t):
		return abi.ArgumentSampledImage
	case isImage:
		return abi.ArgumentStorageImage
	case k.IsTarget(t, abi.SamplerType):
		return abi.ArgumentSampler
	case info.Traits&(ir.HasHandle|ir.Unsized|ir.HasForeign) != 0 || info.Kind == ir.KindPointer && info.Space > target.HostOnly:
		diag.Refuse(k.Pos, "a kernel's parameter of type %s has no form on Vulkan", k.TypeName(t))
	case info.Kind != ir.KindPointer:
		return abi.ArgumentPodPushConstant
	case info.Space == target.Local:
		return abi.ArgumentWorkgroup
	case k.T.DeviceAddresses:
		return abi.ArgumentPointerPushConstant
	}
	return abi.ArgumentStorageBuffer
}

func (k *kernel) pushValues(size uint32) {
	for _, a := range k.Arguments {
		if a.Span != nil {
			a.Offset += k.pushed
		}
	}
	k.values, k.longest = k.push, max(k.longest, k.pushed+size)
}

func (k *kernel) bindValues(size uint32, d *abi.Descriptor) {
	for i := range k.Arguments {
		switch a := &k.Arguments[i]; a.Kind {
		case abi.ArgumentPodPushConstant:
			a.Kind, a.Descriptor = abi.ArgumentPodUniform, d
		case abi.ArgumentPointerPushConstant:
			a.Kind, a.Descriptor = abi.ArgumentPointerUniform, d
		}
	}
	k.values, k.longest = k.newVariable(k.Name+".arguments", target.Uniform, k.wordsType(size)), max(k.longest, k.pushed)
	k.values.Attached = ir.Attachments{abi.Decoration(k.Interner, spirv.DecorationDescriptorSet, ir.MetaOf(k.Word(d.Set))),
		abi.Decoration(k.Interner, spirv.DecorationBinding, ir.MetaOf(k.Word(d.Binding)))}
}

// receive is the value of a parameter.
func (k *kernel) receive(i int) ir.Value {
	switch a, t := &k.Arguments[i], k.params[i]; {
	case k.isCopied(i):
		// Words keep the padding, through which a union may carry data.
		words := k.Array((uint64(a.Size)+3)/4, ir.I32)
		own := k.Alloca(words)
		for at := uint64(0); at < uint64(a.Size); at += 4 {
			k.Store(k.read(k.values, ir.I32, uint64(a.Offset)+at), k.Offset(own, at), k.Natural(ir.I32))
		}
		return k.Cast(ir.AddrSpaceCast, own, t)
	case a.Span != nil && k.IsPointer(t):
		return k.Cast(ir.AddrSpaceCast, k.read(k.values, k.Pointer(target.Global), uint64(a.Offset)), t)
	case a.Span != nil:
		return k.read(k.values, t, uint64(a.Offset))
	case a.SizeID != nil:
		return k.newLocal(a.Name, 1, *a.SizeID).Value
	case a.Kind == abi.ArgumentStorageBuffer:
		const writable = 1
		buffer := k.handle(k.Target(abi.BufferType, []ir.Type{k.Array(0, ir.I8)}, uint32(spirv.StorageStorageBuffer), writable), *a.Descriptor)
		return k.Cast(ir.AddrSpaceCast, k.Intrinsic(ir.ResourceBase, k.Pointer(target.StorageBuffer), buffer), t)
	}
	return k.Poison(k.params[i]) // each use of an image or a sampler has a handle of its own
}
