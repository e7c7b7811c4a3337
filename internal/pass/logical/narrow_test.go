package logical_test

import (
	"context"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// TestNarrowStores runs stores of bytes into a buffer that starts as 4, -1, -1, -1, with and without narrow storage.
// %four is 4, and %at0 to %at7 point to the bytes from there on.
func TestNarrowStores(t *testing.T) {
	const fill = "store i8 1, P %at0\nstore i8 2, P %at1\n"
	for _, c := range []struct {
		name, body, want string
		joined           bool
	}{
		{"in order", fill + "store i8 3, P %at2\nstore i8 %byte, P %at3", "4 67305985 -1 -1", true},
		{"in any order and size", "store i16 1027, P %at6\nstore i8 2, P %at5\nstore half 0xH0605, P %at0\nstore i8 1, P %at4\nstore i16 7, P %at2", "4 460293 67305985 -1", true},
		{"with a gap", fill + "store i8 4, P %at3", "4 83821057 -1 -1", false},
		{"across two words", "store i16 0, P %at2\nstore i16 0, P %at4", "4 65535 -65536 -1", false},
		{"overwritten", fill + "store i8 9, P %at1\nstore i16 0, P %at2", "4 2305 -1 -1", false},
		{"read in between", fill + "%w = load i16, P %at0\nstore i16 %w, P %at2", "4 33620481 -1 -1", false},
		{"volatile", fill + "store volatile i16 0, P %at2", "4 513 -1 -1", false},
	} {
		source := `define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
			%h = bind(i32 0, i32 1, i32 0, ptr null)
			%p = element(%h, i32 0)
			%word = load i32, P %p
			%byte = trunc i32 %word to i8
			%four = and i32 %word, -4
		`
		for _, i := range "01234567" {
			source += strings.ReplaceAll("%i# = add i32 %four, #\n%at# = getelementptr i8, P %p, i32 %i#\n", "#", string(i))
		}
		source = strings.ReplaceAll(shorthand.Replace(source+strings.ReplaceAll(c.body, "0xH", "0x~")+"\nret void\n}"), "0x~", "0xH")
		for _, flags := range [][]string{nil, {"--avoid-spirv-capabilities=StorageBuffer8BitAccess,StorageBuffer16BitAccess"}} {
			module, err := llspv.Compile(context.Background(), []byte(source), llspv.Options{Flags: flags})
			if err != nil {
				t.Fatal(c.name, err)
			}
			text, _ := llspv.Compile(context.Background(), []byte(source), llspv.Options{Flags: append(flags, "-filetype=asm")})
			isNarrow, isAtomic := strings.Contains(string(text), "BitAccess"), strings.Contains(string(text), "OpAtomic")
			if isNarrow != (!c.joined && flags == nil) || isAtomic != (!c.joined && flags != nil) {
				t.Errorf("%s with %q: narrow storage is %t, and atomics are %t", c.name, flags, isNarrow, isAtomic)
			}
			testtool.Validate(t, module, "--target-env", "vulkan1.3")
			got := testtool.Run(t, testtool.VulkanHost(t), testtool.TempFile(t, "narrow.spv", module), "storage=4,-1,-1,-1")
			if strings.TrimSpace(got) != c.want {
				t.Errorf("%s with %q gives %s, want %s", c.name, flags, got, c.want)
			}
		}
	}
}

// TestPackedBuffers has words at offsets that Vulkan allows no member.
func TestPackedBuffers(t *testing.T) {
	source := strings.ReplaceAll(shorthand.Replace(`define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
		%h = bind(i32 0, i32 1, i32 0, ptr null)
		%first = element(%h, i32 0)
		%second = element(%h, i32 1)
		%from = getelementptr i8, P %first, i32 2
		%to = getelementptr i8, P %second, i32 2
		%n = load i32, P %from, align 1
		store i32 %n, P %to, align 1
		ret void
	}`), "[0 x i32]", "[0 x <{i16, i32}>]")
	module, err := llspv.Compile(context.Background(), []byte(source), llspv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, module, "--target-env", "vulkan1.3", "--scalar-block-layout")
	got := testtool.Run(t, testtool.VulkanHost(t), testtool.TempFile(t, "packed.spv", module), "storage=131073,3,0")
	if want := "131073 3 196610"; strings.TrimSpace(got) != want {
		t.Errorf("the buffer is %s, want %s", got, want)
	}
}
