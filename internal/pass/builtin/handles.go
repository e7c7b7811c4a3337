package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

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
			set(i+1, abi.HandleOfMangled(x, p.Class))
		}
	}
	named := func(slot int, name string) { set(slot, abi.OpenCLHandle(x, name)) }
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
		set(0, x.Target(abi.SampledImageType, x.Info(types[1]).Fields, x.Info(types[1]).Ints...))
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
	case strings.HasPrefix(name, abi.AVCPrefix):
		set(0, avcResult(x, name[len(abi.AVCPrefix):]))
	}
	return types
}
