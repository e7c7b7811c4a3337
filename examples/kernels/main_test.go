//go:build linux && (amd64 || arm64)

package main

import (
	"bytes"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/examples/kernels/vulkan"
	"github.com/llspv/llspv/internal/test/testtool"
)

var openDevice = sync.OnceValues(vulkan.Open)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// bitcodeOf returns the path of what clang makes of a file.
func bitcodeOf(t *testing.T, source string, flags ...string) string {
	if os.Getenv("VK_DRIVER_FILES") == "" {
		testtool.Missing(t, "a driver, named by VK_DRIVER_FILES,")
	}
	if filepath.Ext(source) == ".cl" {
		flags = append(flags, "--target=spir64", "-cl-std=CL2.0")
	}
	path := filepath.Join(t.TempDir(), "kernels.bc")
	testtool.Run(t, "clang-22", append(flags, "-emit-llvm", "-c", source, "-o", path)...)
	return path
}

// validated returns the listing of the module.
func validated(t *testing.T, path string, flags ...string) string {
	options := llspv.Options{Triple: "spirv64-unknown-vulkan1.3", Flags: flags}
	module := testtool.TempFile(t, "kernels.spv", must(llspv.Compile(t.Context(), must(os.ReadFile(path))(t), options))(t))
	testtool.Run(t, "spirv-val", "--target-env", "vulkan1.3", module)
	return testtool.Run(t, "spirv-dis", module)
}

func programOf(t *testing.T, path string, flags ...string) *vulkan.Program {
	validated(t, path, flags...)
	return must(load(must(openDevice())(t), path, flags...))(t)
}

func inOneDimension(global, local uint32) vulkan.Range {
	return vulkan.Range{Global: []uint32{global}, Local: []uint32{local}}
}

func expect[T vulkan.Number](t *testing.T, l *vulkan.Launch, r vulkan.Range, out *vulkan.Buffer, want ...T) {
	t.Helper()
	if err := l.Run(r); err != nil {
		t.Fatal(err)
	}
	if got := vulkan.View[T](out)[:len(want)]; !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestPicture(t *testing.T) {
	softmax := bitcodeOf(t, "../cuda/softmax.cu", "-O2", "--cuda-device-only", "-nocudainc", "-nocudalib")
	path := filepath.Join(t.TempDir(), "picture.png")
	if err := run(bitcodeOf(t, "julia.cl", "-O2"), softmax, path); err != nil {
		t.Fatal(err)
	}
	picture := must(png.Decode(bytes.NewReader(must(os.ReadFile(path))(t))))(t)
	blue := func(x, y int) float64 {
		_, _, b, _ := picture.At(x, y).RGBA()
		return float64(b >> 8)
	}
	// The last corner is in a smaller group, and leaves after one step of at most 250.
	if want := math.Floor(255 * math.Log(2) / math.Log(251)); blue(width-1, height/2+100) != want || blue(0, height/2-101) != want {
		t.Errorf("the edges have %v and %v, and should have %v", blue(width-1, height/2+100), blue(0, height/2-101), want)
	}
	for x := 0; x < width; x += width / bars {
		bar := 0.0
		for y := range barHeight {
			bar += blue(x, height+y) / 255
		}
		// The middle row has points that never leave.
		if want := barHeight * math.Pow(251, blue(x, height/2)/255-1); math.Abs(bar-want) > 1+want/20 {
			t.Errorf("the bar at %d is %v high, and should be %.1f", x, bar, want)
		}
	}
}

func TestInterface(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		p := programOf(t, bitcodeOf(t, "testdata/interface.cl", level))
		for name, test := range map[string]func(*testing.T, *vulkan.Program){"ranges": unevenGroups, "printf": printing,
			"collectives": collectives, "copies": copies, "pointers": pointers, "longs": longAtomics, "values": values} {
			t.Run(name+level, func(t *testing.T) { test(t, p) })
		}
	}
}

func unevenGroups(t *testing.T, p *vulkan.Program) {
	var want []uint32
	for y := range uint32(3) {
		for x := range uint32(7) {
			want = append(want, (10+x)*100+20+y, x/4*100+y/2, x%4*100+y%2, (4-x/4)*100+2-y/2, 402, 202, 1020, 2)
		}
	}
	out := p.NewBuffer(4 * len(want))
	expect(t, p.Kernel("ranges", out), vulkan.Range{Global: []uint32{7, 3}, Local: []uint32{4, 2}, Offset: []uint32{10, 20}}, out, want...)
}

func printing(t *testing.T, p *vulkan.Program) {
	err := p.Kernel("prints", vulkan.ValueOf[int32](-5), vulkan.ValueOf[float32](2.5)).Run(inOneDimension(1, 1))
	if got, want := p.Printed(), "-5 2.50 text 1,-2,3 10000000000 a%\nnegative 200,251\n"; err != nil || got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func collectives(t *testing.T, p *vulkan.Program) {
	var want []int32
	for _, group := range []struct{ size, votes int32 }{{13, 10}, {5, 1}} {
		for i := range group.size {
			want = append(want, group.size*(group.size+1)/2, (i+1)*(i+2)/2, math.MinInt32*(1-min(1, i)), 2, group.votes, 1, 1)
		}
	}
	out := p.NewBuffer(4 * len(want))
	expect(t, p.Kernel("collectives", out), inOneDimension(18, 13), out, want...)
}

func copies(t *testing.T, p *vulkan.Program) {
	in, out := vulkan.BufferOf[int16](p.Device, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10), p.NewBuffer(12)
	expect[int16](t, p.Kernel("copies", in, out, vulkan.Local(10), vulkan.ValueOf[int32](5)), inOneDimension(3, 3), out, 1, 3, 5, 7, 9, 0)
}

// The program's variables keep their values from one run to the next.
func pointers(t *testing.T, p *vulkan.Program) {
	for which, want := range [][]int32{{9, 7, 100, 34, 42, 1}, {9, 8, 10, 34, 44, 4}, {19, 9, 1, 34, 46, 9}} {
		out := p.NewBuffer(4 * len(want))
		expect(t, p.Kernel("pointers", out, (*vulkan.Buffer)(nil), vulkan.ValueOf(int32(which))), inOneDimension(1, 1), out, want...)
	}
}

func longAtomics(t *testing.T, p *vulkan.Program) {
	out := p.NewBuffer(8)
	expect[int64](t, p.Kernel("longs", out, vulkan.Local(16)), inOneDimension(1, 1), out, 1<<41+5)
}

// These do not fit the push constants.
func values(t *testing.T, p *vulkan.Program) {
	wide, out := make([]int32, 41), p.NewBuffer(8)
	wide[0], wide[1+33] = 0x7700+3, 500
	l := p.Kernel("values", out, vulkan.ValueOf(wide...), vulkan.ValueOf[int8](-20), vulkan.ValueOf[int64](0, 0, 1<<40, 0), vulkan.ValueOf[int32](33))
	expect[int64](t, l, inOneDimension(1, 1), out, 1<<40+483)
}

func Test3DImage(t *testing.T) {
	p := programOf(t, bitcodeOf(t, "testdata/images.cl", "-O2"))
	var texels []float32
	for i := range 3 * 2 * 4 {
		texels = append(texels, float32(i%3*100+i/3%2*10+i/6), 0, 0, 0)
	}
	image, out := p.NewImage([3]uint32{3, 2, 4}, vulkan.BufferOf(p.Device, texels...)), p.NewBuffer(20)
	for sampler, want := range map[vulkan.Sampler]float32{vulkan.Normalized: 202, 0: 0} {
		expect(t, p.Kernel("volume", out, image, sampler|vulkan.ClampToEdge|vulkan.Nearest), inOneDimension(1, 1), out, 213, 113, want, 324, 1)
	}
}

func TestNarrowStorage(t *testing.T) {
	const avoid = "--avoid-spirv-capabilities=StorageBuffer8BitAccess,StorageBuffer16BitAccess"
	path := bitcodeOf(t, "testdata/bytes.cl", "-O2")
	for _, flags := range [][]string{nil, {avoid}, {"--bind-buffers"}, {"--bind-buffers", avoid}} {
		listing, p := validated(t, path, flags...), programOf(t, path, flags...)
		if strings.Contains(listing, "BitAccess") == slices.Contains(flags, avoid) ||
			strings.Contains(listing, "PhysicalStorageBuffer") == slices.Contains(flags, "--bind-buffers") {
			t.Errorf("%v gives the wrong capabilities:\n%s", flags, listing)
		}
		to, from := vulkan.BufferOf[uint8](p.Device, 1, 2, 3, 4, 5, 6), vulkan.BufferOf[uint16](p.Device, 0x100, 0x200, 0xFF0, 0x400, 0x500)
		expect[uint8](t, p.Kernel("bytes", to, from), inOneDimension(5, 5), to, 0x11, 0x22, 2, 0x44, 0x55, 6)
	}
}

func TestFunctionPointersAndVariableArguments(t *testing.T) {
	p := programOf(t, bitcodeOf(t, "testdata/calls.ll", "--target=spir64"))
	for which, want := range []int32{-12, 24} {
		out := p.NewBuffer(4)
		expect(t, p.Kernel("calls", out, vulkan.ValueOf(int32(which))), inOneDimension(1, 1), out, want)
	}
}
