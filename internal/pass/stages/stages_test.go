package stages_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// variable is an input or an output, with its decorations as lists of numbers.
type variable struct {
	output      bool
	t           string
	decorations string
}

const (
	in, out                               = false, true
	flat, builtIn, location, component    = "14", "11 ", "30 ", "31 "
	index, position, layer, clipDistances = "32 ", "0", "9", "3"
)

func shader(stage, head, body string) string {
	return fmt.Sprintf("%s\ndefine void @main() \"hlsl.shader\"=%q \"hlsl.numthreads\"=\"2,1,1\" {\n%s\n  ret void\n}\n", head, stage, body)
}

func using(stage string, variables ...variable) string {
	var head, body strings.Builder
	for i, v := range variables {
		space, use := 7, "  load volatile %s, ptr addrspace(7) @v%d\n"
		if v.output {
			space, use = 8, "  store %s zeroinitializer, ptr addrspace(8) @v%d\n"
		}
		list := strings.NewReplacer(", ", "}, !{i32 ", " ", ", i32 ").Replace(v.decorations)
		fmt.Fprintf(&head, "@v%d = external addrspace(%d) global %s, !spirv.Decorations !{!{i32 %s}}\n", i, space, v.t, list)
		fmt.Fprintf(&body, use, v.t, i)
	}
	return shader(stage, head.String(), body.String())
}

func withModes(stage string, modes ...string) string {
	return shader(stage, "!spirv.ExecutionMode = !{!0, !1}\n!0 = !{ptr @main, i32 "+modes[0]+"}\n!1 = !{ptr @main, i32 "+modes[len(modes)-1]+"}", "")
}

func calling(stage, declaration, call string) string {
	return shader(stage, "declare "+declaration, "  call "+call)
}

func storingTexel(image string) string {
	image = `target("spirv.Image", ` + image + ")"
	return shader("compute", "", fmt.Sprintf(`  %%image = call %s @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %%texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%[1]s %%image, i32 0)
  store i32 1, ptr addrspace(11) %%texel`, image))
}

func readingConstant(layout string) string {
	buffer := `target("spirv.VulkanBuffer", target("spirv.Layout", {double, float}, ` + layout + "), 2, 0)"
	return shader("compute", "", fmt.Sprintf(`  %%buffer = call %s @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %%first = call ptr addrspace(12) @llvm.spv.resource.getpointer(%[1]s %%buffer, i32 0)
  load volatile double, ptr addrspace(12) %%first`, buffer))
}

func TestVulkanRules(t *testing.T) {
	for _, c := range []struct{ input, refusal string }{
		{using("vertex", variable{out, "<4 x float>", builtIn + position}, variable{out, "[2 x float]", builtIn + clipDistances}), ""},
		{using("vertex", variable{out, "<4 x half>", builtIn + position}), "Position must be of type <4 x float>"},
		{using("vertex", variable{in, "<4 x float>", builtIn + position}), "Position is not an input of a vertex shader"},
		{using("vertex", variable{out, "float", builtIn + clipDistances}), "must be an array of float"},
		{using("pixel", variable{out, "i32", builtIn + layer}), "Layer is not an output of a pixel shader"},
		{using("pixel", variable{in, "i32", builtIn + layer}, variable{in, "i32", builtIn + layer}), "which Vulkan allows once"},
		{using("pixel", variable{in, "i32", builtIn + layer + ", " + location + "0"}), "cannot have the decoration Location"},
		{calling("pixel", "i32 @__spirv_BuiltInInvocationId()", "i32 @__spirv_BuiltInInvocationId()"), ""}, // nothing reads it

		{using("vertex", variable{in, "<3 x double>", location + "0"}, variable{in, "float", location + "2"}, variable{out, "float", location + "1"}), ""},
		{using("vertex", variable{in, "<3 x double>", location + "0"}, variable{in, "float", location + "1"}), "overlap at Location 1"},
		{using("vertex", variable{out, "{float, [2 x i32]}", location + "1"}, variable{out, "float", location + "3"}), "overlap at Location 3"},
		{using("pixel", variable{in, "<2 x float>", location + "0"}, variable{in, "<2 x float>", location + "0, " + component + "2"}), ""},
		{using("pixel", variable{in, "<3 x float>", location + "0"}, variable{in, "float", location + "0, " + component + "2"}), "overlap at Location 0"},
		{using("pixel", variable{in, "<2 x float>", location + "0, " + component + "3"}), "does not fit a location"},
		{using("pixel", variable{out, "<4 x float>", location + "0"}, variable{out, "<4 x float>", location + "0, " + index + "1"}), ""},
		{using("pixel", variable{out, "float", location + "0, " + flat}), "cannot have the decoration Flat"},
		{using("vertex", variable{out, "i8", location + "0"}), "cannot pass between stages"},

		{withModes("pixel", "9", "14"), ""},
		{withModes("pixel", "14", "15"), "cannot have both DepthGreater and DepthLess"},
		{withModes("pixel", "8"), "OriginLowerLeft has no form in a pixel shader"},
		{withModes("vertex", "9"), "EarlyFragmentTests has no form in a vertex shader"},
		{withModes("compute", "5289"), "cannot be cut into the fours"},
		{withModes("compute", "4459, i32 8"), "floats of 16, 32 or 64 bits"},
		{withModes("compute", "17, i32 65536, i32 65536, i32 1"), "the number of a workgroup's invocations"},

		{storingTexel("i32, 5, 2, 0, 0, 2, 33"), ""},
		{storingTexel("float, 5, 2, 0, 0, 2, 33"), "the format R32ui does not go with texels of float"},
		{storingTexel("i64, 5, 2, 0, 0, 2, 33"), "the format R32ui does not go with texels of i64"},
		{`target datalayout = "i32:64"` + storingTexel("i32, 5, 2, 0, 0, 2, 33"), "which the data layout pads"},
		{storingTexel("i32, 5, 2, 1, 0, 2, 33"), "no such image with layers"},
		{readingConstant("12, 0, 8"), ""},
		{readingConstant("12, 0, 4"), ""},
		{readingConstant("16, 0, 10"), ""},

		{calling("compute", "void @__spirv_ControlBarrier(i32, i32, i32)", "void @__spirv_ControlBarrier(i32 2, i32 0, i32 528)"), ""},
		{calling("compute", "void @__spirv_MemoryBarrier(i32, i32)", "void @__spirv_MemoryBarrier(i32 1, i32 64)"), ""},
		{calling("compute", "void @__spirv_ControlBarrier(i32, i32, i32)", "void @__spirv_ControlBarrier(i32 1, i32 1, i32 0)"), "a workgroup or a subgroup"},
		{calling("pixel", "void @__spirv_ControlBarrier(i32, i32, i32)", "void @__spirv_ControlBarrier(i32 3, i32 2, i32 0)"), "has no form in a pixel shader"},
		{shader("vertex", "", `  fence syncscope("workgroup") acquire`), "has no form in a vertex shader"},
		{calling("compute", "i32 @__spirv_SubgroupShuffleINTEL(i32, i32)", "i32 @__spirv_SubgroupShuffleINTEL(i32 0, i32 0)"), "a capability that this environment does not have"},
		{calling("compute", "bfloat @__spirv_ConvertSToF_rtz(i32)", "bfloat @__spirv_ConvertSToF_rtz(i32 1)"), "a rounding mode has no form in a shader"},
	} {
		module, err := llspv.Compile(t.Context(), []byte(c.input), llspv.Options{Triple: "spirv1.6-unknown-vulkan1.3", Extensions: []string{"all"}})
		switch {
		case c.refusal == "" && err == nil:
			testtool.Validate(t, module, "--target-env", "vulkan1.3")
		case c.refusal == "" || err == nil || !strings.Contains(err.Error(), c.refusal):
			t.Errorf("%swant the error %q, got %v", c.input, c.refusal, err)
		}
	}
}
