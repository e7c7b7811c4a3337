package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The parameters of target("spirv.Image", ...) after the sampled type.
const (
	imageDim = iota
	imageDepth
	imageArrayed
	imageMultisampled
	imageSampled
	imageFormat
	imageAccess
)

// HandleOfStruct is the target type that a pointer to the named opaque struct stood for, or zero.
func HandleOfStruct(x *ir.Interner, name string) ir.Type {
	// Linking modules adds a number to a name that is taken.
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && strings.Trim(name[dot+1:], "0123456789") == "" {
		name = name[:dot]
	}
	if rest, ok := strings.CutPrefix(name, "opencl."); ok {
		return openCLHandle(x, strings.TrimSuffix(rest, "_t"))
	}
	if rest, ok := strings.CutPrefix(name, "spirv."); ok {
		base, parameters, _ := strings.Cut(rest, "._")
		return friendlyHandle(x, base, parameters)
	}
	return 0
}

// HandleOfMangled is the target type that a class name in a mangling stands for, or zero.
func HandleOfMangled(x *ir.Interner, name string) ir.Type {
	if rest, ok := strings.CutPrefix(name, "ocl_"); ok {
		return openCLHandle(x, rest)
	}
	if rest, ok := strings.CutPrefix(name, "__spirv_"); ok {
		base, parameters, _ := strings.Cut(rest, "__")
		return friendlyHandle(x, base, parameters)
	}
	return 0
}

// HandleOfKernelArg is the target type that a kernel's metadata describes, or zero.
func HandleOfKernelArg(x *ir.Interner, typeName, access, qualifiers string) ir.Type {
	suffix := map[string]string{"write_only": "_wo", "read_write": "_rw"}[access]
	if strings.Contains(qualifiers, "pipe") {
		return openCLHandle(x, "pipe"+suffix)
	}
	name, ok := strings.CutSuffix(typeName, "_t")
	if !ok {
		return 0
	}
	if strings.HasPrefix(name, "image") {
		name += suffix
	}
	return openCLHandle(x, name)
}

func openCLHandle(x *ir.Interner, name string) ir.Type {
	switch name {
	case "sampler":
		return x.Target("spirv.Sampler", nil)
	case "event":
		return x.Target("spirv.Event", nil)
	case "clk_event", "clkevent":
		return x.Target("spirv.DeviceEvent", nil)
	case "queue":
		return x.Target("spirv.Queue", nil)
	case "reserve_id", "reserveid":
		return x.Target("spirv.ReserveId", nil)
	case "pipe", "pipe_ro":
		return x.Target("spirv.Pipe", nil, 0)
	case "pipe_wo":
		return x.Target("spirv.Pipe", nil, 1)
	}
	if cutFront(&name, avcPrefix) {
		return avcType(x, strings.TrimSuffix(name, "_t"))
	}
	words := strings.Split(name, "_")
	dim := slices.Index([]string{"image1d", "image2d", "image3d"}, words[0])
	if dim < 0 {
		return 0
	}
	ints := [imageAccess + 1]uint32{imageDim: uint32(dim)}
	for _, word := range words[1:] {
		switch word {
		case "buffer":
			ints[imageDim] = spirv.DimBuffer
		case "depth":
			ints[imageDepth] = 1
		case "array":
			ints[imageArrayed] = 1
		case "msaa":
			ints[imageMultisampled] = 1
		case "ro":
		case "wo":
			ints[imageAccess] = 1
		case "rw":
			ints[imageAccess] = 2
		default:
			return 0
		}
	}
	return x.Target("spirv.Image", []ir.Type{ir.Void}, ints[:]...)
}

func friendlyHandle(x *ir.Interner, base, parameters string) ir.Type {
	if info := spirv.Core.Lookup("Type" + base); info == nil || !info.Op.IsHandleType() {
		return 0
	}
	var types []ir.Type
	var ints []uint32
	for word := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == '_' }) {
		if n, err := strconv.ParseUint(word, 10, 32); err == nil {
			ints = append(ints, uint32(n))
		} else if t, _ := scalarNamed(word); t != 0 {
			types = append(types, t)
		} else {
			return 0
		}
	}
	return x.Target("spirv."+base, types, ints...)
}

// scalarNamed is a type of OpenCL C, or zero.
func scalarNamed(name string) (t ir.Type, signed bool) {
	switch strings.TrimPrefix(name, "u") {
	case "char", "schar":
		t = ir.I8
	case "short":
		t = ir.I16
	case "int":
		t = ir.I32
	case "long":
		t = ir.I64
	default:
		return map[string]ir.Type{"void": ir.Void, "bool": ir.I1, "half": ir.Half, "bfloat16": ir.BFloat, "float": ir.Float, "double": ir.Double}[name], false
	}
	return t, name[0] != 'u'
}

// TypeNamed is a scalar or vector type of OpenCL C, such as uint4, or zero.
func TypeNamed(x *ir.Interner, name string) (t ir.Type, signed bool) {
	base := strings.TrimRight(name, "0123456789")
	lanes, _ := strconv.Atoi(name[len(base):])
	t, signed = scalarNamed(base)
	if t <= ir.Void || base != name && !ir.StandardLanes(lanes) {
		return 0, false
	}
	if lanes > 0 {
		t = x.Vector(uint64(lanes), t)
	}
	return t, signed
}

// Handles are the handle types, or zeros, of the builtin's result and of its first parameters, as its name tells them.
func (b *Builtin) Handles(x *ir.Interner, params int) []ir.Type {
	var types []ir.Type
	set := func(slot int, t ir.Type) {
		if slot <= params && t != 0 {
			types = append(types, make([]ir.Type, max(0, slot+1-len(types)))...)
			types[slot] = t
		}
	}
	for i, p := range b.Params {
		// Friendly IR mangles a handle as a pointer to its struct, and OpenCL C as the handle itself.
		if p.Class != "" && p.Pointers == strings.Count(p.Class, "__spirv_") {
			set(i+1, HandleOfMangled(x, p.Class))
		}
	}
	named := func(slot int, name string) { set(slot, openCLHandle(x, name)) }
	switch name := b.Name; {
	case name == "__translate_sampler_initializer":
		named(0, "sampler")
	case strings.HasPrefix(name, "async_work_group_") || name == "__spirv_GroupAsyncCopy":
		named(0, "event")
	case name == "get_default_queue":
		named(0, "queue")
	case name == "create_user_event":
		named(0, "clk_event")
	case strings.HasPrefix(name, "__enqueue_kernel_"):
		named(1, "queue")
	case name == "__spirv_SampledImage" && len(types) > 1 && types[1] != 0:
		set(0, x.Target("spirv.SampledImage", x.Info(types[1]).Fields, x.Info(types[1]).Ints...))
	case strings.HasPrefix(name, "__") && strings.Contains(name, "_pipe"):
		named(1, "pipe_ro")
		if strings.Contains(name, "write") || strings.HasSuffix(name, "_wo") {
			named(1, "pipe_wo")
		}
		if strings.Contains(name, "reserve") {
			named(0, "reserve_id")
		} else if strings.Contains(name, "commit") || strings.HasSuffix(name, "_4") {
			named(2, "reserve_id")
		}
	case strings.HasPrefix(name, avcPrefix):
		set(0, avcResult(x, name[len(avcPrefix):]))
	}
	return types
}
