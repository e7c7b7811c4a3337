package pipeline_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// call is a call of a builtin. The first slot is the result's.
type call struct {
	name  string
	slots []slot
}

// slot is an operand, which is computed if it has no value.
type slot struct{ t, value string }

var blamedOperand = regexp.MustCompile(`(?:operand (\d+)|the result) of .* must be (.*)`)

// varyCall changes a call until it compiles, where the error says if it does, and then tries the calls around it.
func varyCall(o *oracle, r dice, c call) {
	shader := r.oneIn(4) || strings.HasPrefix(c.name, "llvm.spv.") && !r.oneIn(4)
	flags, shape := r.flags(shader), r.Uint64()
	c.slots = slices.Clone(c.slots)
	for i := range c.slots {
		if c.slots[i].t == "" {
			c.change(r, i, "")
		}
	}
	var good []slot
	for refusals, left := 0, 8; left > 0 && refusals < 30; {
		failure := o.try(c.module(shader, shape), flags)
		var blamed []string
		if failure == nil {
			good = slices.Clone(c.slots)
		} else {
			blamed = blamedOperand.FindStringSubmatch(failure.Message)
			refusals++
		}
		switch {
		case good != nil && (blamed == nil || r.oneIn(3)):
			c.slots = slices.Clone(good)
			left--
		case failure != nil && strings.Contains(failure.Message, "cannot be written as a call"):
			return
		case blamed != nil && !r.oneIn(6):
			i, _ := strconv.Atoi(blamed[1])
			c.change(r, min(i, len(c.slots)-1), blamed[2])
			continue
		case blamed == nil:
			refusals += 2
		}
		c.mutate(r)
	}
}

func (c *call) mutate(r dice) {
	switch i := r.IntN(len(c.slots)); r.IntN(10) {
	case 0:
		c.slots = append(c.slots, slot{"i32", r.number()})
		if r.oneIn(2) {
			c.slots = append(c.slots, slot{})
			c.change(r, len(c.slots)-1, "")
		}
	case 1:
		c.slots = c.slots[:max(1, len(c.slots)-1)]
	case 2, 3:
		c.slots[i].value = r.valueOf(c.slots[i].t)
	case 4, 5, 6:
		// Types that must agree change together.
		old, with := c.slots[i].t, r.anyType()
		for j := range c.slots {
			if c.slots[j].t == old && (c.slots[j].value == "" || j == i) {
				c.slots[j] = slot{t: with}
			}
		}
	default:
		c.change(r, i, "")
	}
}

// change gives a slot another type, which follows the words of the error if there are any that it knows.
func (c *call) change(r dice, i int, wanted string) {
	says := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(wanted, word) })
	}
	t := r.anyType()
	switch other := pick(r, c.slots).t; {
	case says("scope", "constant", "value of", "operands", "power", "index of", "0"):
		c.slots[i] = slot{"i32", r.number()}
		if says("scope") {
			c.slots[i].value = pick(r, []string{"1", "2", "3", "3"})
		}
		return
	case says("result's type"):
		t = c.slots[0].t
	case says("one before"):
		t = c.slots[i-1].t
	case says("lane", "components"):
		t = strings.TrimSuffix(other[strings.LastIndexByte(other, ' ')+1:], ">")
		if !scalarType.MatchString(t) || r.oneIn(2) {
			t = r.shaped(pick(r, []string{"i32", "float", "i1"}))
		}
	case says("sampled image"):
		t = strings.Replace(r.imageType(), "spirv.Image", "spirv.SampledImage", 1)
	case says("image"):
		t = r.imageType()
	case says("matrix"):
		t = r.matrixType()
	case says("function"):
		c.slots[i] = slot{"ptr", "@block"}
		return
	case says("pointer"):
		t = r.pointerType()
	case says("pipe", "event", "queue", "reserv", "sampler", "barrier"):
		t = pick(r, slices.DeleteFunc(slices.Clone(handleTypes), func(t string) bool { return !says(strings.ToLower(t[len(`target("spirv.`):][:4])) }))
	case says("<", "a bool"):
		t = pick(r, []string{"<4 x i32>", "<2 x i32>", "i1", "i1"})
	case says("float"):
		t = r.shaped(pick(r, floatTypes))
	case says("integer", "i32", "number"):
		t = r.shaped(pick(r, integerTypes))
	case other != "" && other != "void" && r.oneIn(2):
		t = other
	}
	c.slots[i] = slot{t: t}
	if r.oneIn(6) {
		c.slots[i].value = r.valueOf(t)
	}
}

const samplerType = `target("spirv.Sampler")`

var (
	integerTypes = []string{"i32", "i32", "i32", "i32", "i32", "i64", "i64", "i16", "i8", "i1", "i4", "i24", "i128"}
	floatTypes   = []string{"float", "float", "float", "double", "half", "bfloat"}
	laneCounts   = []string{"2", "2", "3", "4", "4", "4", "8", "16", "1", "5"}
	handleTypes  = []string{samplerType, `target("spirv.Event")`, `target("spirv.DeviceEvent")`, `target("spirv.Queue")`, `target("spirv.ReserveId")`,
		`target("spirv.Pipe", 0)`, `target("spirv.Pipe", 1)`, `target("spirv.Pipe", 2)`, `target("spirv.PipeStorage")`, `target("spirv.NamedBarrier")`}
)

func (r dice) shaped(scalar string) string {
	if r.oneIn(2) {
		return scalar
	}
	return "<" + pick(r, laneCounts) + " x " + scalar + ">"
}

func (r dice) pointerType() string {
	return fmt.Sprintf("ptr addrspace(%d)", pick(r, []int{0, 0, 1, 1, 1, 2, 3, 3, 4, 4, 11, 11, r.IntN(15)}))
}

func (r dice) imageType() string {
	rarely := func(n int) int { return r.IntN(n) * r.IntN(2) * r.IntN(2) }
	if r.oneIn(2) {
		return fmt.Sprintf(`target("spirv.Image", void, %d, %d, %d, %d, 0, 0, %d)`, pick(r, []int{0, 1, 1, 2, 5, r.IntN(7)}), rarely(3), rarely(2), rarely(2), r.IntN(3))
	}
	return fmt.Sprintf(`target("spirv.%sImage", %s, %d, 2, %d, %d, %d, %d)`, pick(r, []string{"", "", "", "Signed"}),
		pick(r, []string{"float", "float", "i32", "i32", "i64", "half"}), r.IntN(7), rarely(2), rarely(2), 1+r.IntN(2), rarely(42))
}

func (r dice) matrixType() string {
	return fmt.Sprintf(`target("spirv.CooperativeMatrixKHR", %s, %d, 8, %d, %d)`, pick(r, []string{"float", "float", "half", "i8", "i32", "bfloat"}),
		pick(r, []int{3, 3, 3, 3, 2, 1}), pick(r, []int{8, 8, 8, 16}), r.IntN(3))
}

func (r dice) anyType() string {
	switch r.IntN(16) {
	case 0, 1:
		return r.pointerType()
	case 2:
		return pick(r, append(handleTypes, r.matrixType(), r.imageType(), r.imageType()))
	case 3:
		t := r.anyType()
		return pick(r, []string{"{" + t + ", " + t + "}", "[2 x " + t + "]", "{i32, " + t + "}", "{}", "<2 x ptr addrspace(1)>"})
	case 4, 5, 6, 7, 8:
		return r.shaped(pick(r, floatTypes))
	}
	return r.shaped(pick(r, integerTypes))
}

func (r dice) valueOf(t string) string {
	switch {
	case t == "i32" && !r.oneIn(6), t[0] == 'i' && r.oneIn(2):
		return r.number()
	case t == "ptr" && r.oneIn(2):
		return "@block"
	}
	return pick(r, []string{"", "", "zeroinitializer", "poison"})
}

// mangled has the parameters' types as far as a builtin looks at them. The bits of shape choose signs and pointees.
func (c *call) mangled(shape uint64) string {
	if strings.HasPrefix(c.name, "llvm.") || c.name == "printf" || strings.HasPrefix(c.name, "__") && shape&1 == 0 {
		return c.name
	}
	name := fmt.Sprint("_Z", len(c.name), c.name)
	for _, s := range c.slots[1:] {
		if strings.HasPrefix(s.t, "ptr") {
			name += "P" + [...]string{"", "Dv4_", "Dv3_", ""}[shape>>1&3]
		}
		name += string("ijfh"[shape>>3&3])
	}
	if len(c.slots) == 1 {
		name += "v"
	}
	return name
}

// module makes the call in a kernel or a shader. The bits of shape choose what the call itself does not.
func (c *call) module(shader bool, shape uint64) []byte {
	var params, args, types []string
	var body strings.Builder
	for i, s := range c.slots[1:] {
		name := fmt.Sprint("%a", i)
		switch {
		case s.value != "":
			name = s.value
		case shader:
			body.WriteString(shaderValue(name, s.t, i))
		default:
			params = append(params, s.t+" "+name)
		}
		args, types = append(args, s.t+" "+name), append(types, s.t)
	}
	result, name, value := c.slots[0].t, c.mangled(shape), ""
	if result != "void" {
		value = "%r"
		body.WriteString("  %r =")
	}
	fmt.Fprintf(&body, "  call %s @%s(%s)\n", result, name, strings.Join(args, ", "))
	text := fmt.Sprintf("declare %s @%s(%s)\n", result, name, strings.Join(types, ", "))
	if strings.Contains(body.String(), "@block") {
		text += "define internal void @block(ptr addrspace(4) %p) {\n  ret void\n}\n"
	}
	for i, s := range c.slots[1:] {
		if shader && s.value == "" && strings.HasPrefix(s.t, `target("spirv.SampledImage`) {
			text += fmt.Sprintf("declare %s @__spirv_SampledImage.%d(%s, %s)\n", s.t, i, strings.Replace(s.t, "Sampled", "", 1), samplerType)
		}
	}
	if !shader {
		text += fmt.Sprintf("define %s @f(%s) {\n%s  ret %[1]s %[4]s\n}\n", result, strings.Join(params, ", "), &body, value)
		if shape>>5&1 == 0 {
			text += fmt.Sprintf("define spir_kernel void @k() {\n  call %s @f(%s)\n  ret void\n}\n", result,
				parameterName.ReplaceAllString(strings.Join(params, ", "), "poison"))
		}
		return []byte(text)
	}
	if value != "" && !strings.Contains(result, "ptr") && !strings.Contains(result, "target") {
		fmt.Fprintf(&body, "  store %s %%r, ptr addrspace(11) %%data\n", result)
	}
	if shape>>5&3 == 0 {
		text += "!spirv.MemoryModel = !{!0}\n!0 = !{i32 0, i32 3}\n"
	}
	return fmt.Appendf(nil, shaderText, text, [...]string{"compute", "compute", "pixel", "vertex"}[shape>>7&3], &body)
}

var parameterName = regexp.MustCompile(`%a\d+`)

const shaderText = `%s@shared = internal addrspace(3) global [4 x i32] undef
define void @main() "hlsl.shader"=%q "hlsl.numthreads"="2,2,1" {
  %%buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %%data = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %%buffer, i32 0)
%s  ret void
}
`

// shaderValue defines name as a value that only a run knows.
func shaderValue(name, t string, i int) string {
	const bind = "  %s = call %s @llvm.spv.resource.handlefrombinding(i32 1, i32 %d, i32 1, i32 0, ptr null)\n"
	switch {
	case strings.HasPrefix(t, `target("spirv.SampledImage`):
		image := strings.Replace(t, "Sampled", "", 1)
		return fmt.Sprintf(bind+bind, name+"i", image, i, name+"s", samplerType, 20+i) +
			fmt.Sprintf("  %s = call %s @__spirv_SampledImage.%d(%s %[1]si, %[5]s %[1]ss)\n", name, t, i, image, samplerType)
	case strings.HasPrefix(t, "target"):
		return fmt.Sprintf(bind, name, t, i)
	case t == "ptr" || t == "ptr addrspace(0)":
		return "  " + name + " = alloca [4 x i32]\n"
	case t == "ptr addrspace(3)":
		return "  " + name + " = getelementptr i32, ptr addrspace(3) @shared, i32 1\n"
	case t == "ptr addrspace(11)":
		return "  " + name + " = getelementptr i32, ptr addrspace(11) %data, i32 2\n"
	}
	return fmt.Sprintf("  %s = load volatile %s, ptr addrspace(11) %%data\n", name, t)
}
