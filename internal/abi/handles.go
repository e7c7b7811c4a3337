package abi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// HandleOfStruct is the target type that a pointer to the named opaque struct stood for, or zero.
func HandleOfStruct(x *ir.Interner, name string) ir.Type {
	// Linking modules adds a number to a name that is taken.
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && strings.Trim(name[dot+1:], "0123456789") == "" {
		name = name[:dot]
	}
	if rest, ok := strings.CutPrefix(name, "opencl."); ok {
		return OpenCLHandle(x, strings.TrimSuffix(rest, "_t"))
	}
	if rest, ok := strings.CutPrefix(name, TypePrefix); ok {
		base, parameters, _ := strings.Cut(rest, "._")
		return friendlyHandle(x, base, parameters)
	}
	return 0
}

// HandleOfMangled is the target type that a class name in a mangling stands for, or zero.
func HandleOfMangled(x *ir.Interner, name string) ir.Type {
	if rest, ok := strings.CutPrefix(name, "ocl_"); ok {
		return OpenCLHandle(x, rest)
	}
	if rest, ok := strings.CutPrefix(name, "__spirv_"); ok {
		base, parameters, _ := strings.Cut(rest, "__")
		return friendlyHandle(x, base, parameters)
	}
	return 0
}

// HandleOfKernelArg is the target type that a kernel's metadata describes, or zero.
func HandleOfKernelArg(x *ir.Interner, typeName, access, qualifiers string) ir.Type {
	suffix := map[string]string{"read_only": "_ro", "write_only": "_wo", "read_write": "_rw"}[access]
	if strings.Contains(qualifiers, "pipe") {
		return OpenCLHandle(x, "pipe"+suffix)
	}
	name, ok := strings.CutSuffix(typeName, "_t")
	if !ok {
		return 0
	}
	if strings.HasPrefix(name, "image") {
		name += suffix
	}
	return OpenCLHandle(x, name)
}

// OpenCLHandle is the type that OpenCL C calls <name>_t, or zero.
func OpenCLHandle(x *ir.Interner, name string) ir.Type {
	switch name {
	case "sampler":
		return x.Target(SamplerType, nil)
	case "event":
		return x.Target(EventType, nil)
	case "clk_event", "clkevent":
		return x.Target(DeviceEventType, nil)
	case "queue":
		return x.Target(QueueType, nil)
	case "reserve_id", "reserveid":
		return x.Target(ReserveIDType, nil)
	case "pipe", "pipe_ro":
		return x.Target(PipeType, nil, 0)
	case "pipe_wo":
		return x.Target(PipeType, nil, 1)
	}
	if rest, ok := strings.CutPrefix(name, AVCPrefix); ok {
		return AVCType(x, strings.TrimSuffix(rest, "_t"))
	}
	words := strings.Split(name, "_")
	dim := slices.Index([]string{"image1d", "image2d", "image3d"}, words[0])
	if dim < 0 {
		return 0
	}
	ints := [imageAccess + 1]uint32{imageDim: uint32(dim), imageAccess: UnknownAccess}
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
			ints[imageAccess] = ReadOnly
		case "wo":
			ints[imageAccess] = WriteOnly
		case "rw":
			ints[imageAccess] = ReadWrite
		default:
			return 0
		}
	}
	return x.Target(ImageType, []ir.Type{ir.Void}, ints[:]...)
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
		} else if t, _ := ScalarNamed(word); t != 0 {
			types = append(types, t)
		} else {
			return 0
		}
	}
	return x.Target(TypePrefix+base, types, ints...)
}

// DeclaredBy is the instruction that a target type is named after, or zero.
func DeclaredBy(m *ir.Module, t ir.Type) spirv.Op {
	name, ok := strings.CutPrefix(m.Info(t).Name, TypePrefix)
	if !ok || m.Kind(t) != ir.KindTarget {
		return 0
	}
	if info := spirv.Core.Lookup("Type" + name); info != nil && info.Op.IsHandleType() {
		return info.Op
	}
	return 0
}

// AVCType is the type that OpenCL C calls intel_sub_group_avc_<name>_t, or zero.
func AVCType(x *ir.Interner, name string) ir.Type {
	name = "Avc" + Camel(name) + "INTEL"
	if spirv.Core.Lookup("Type"+name) == nil {
		return 0
	}
	return x.Target(TypePrefix+name, nil)
}

// Camel turns an OpenCL name such as mce_result into SPIR-V's MceResult.
func Camel(name string) string {
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return joined.String()
}
