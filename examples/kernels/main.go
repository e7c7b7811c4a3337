//go:build linux && (amd64 || arm64)

// Kernels compiles an OpenCL kernel and a CUDA kernel with the library, runs them on Vulkan, and writes a picture.
// The first draws a Julia set. The second, softmax, makes shares of its middle row, which are drawn as bars below it.
//
//	go run ./examples/kernels julia.bc softmax.bc picture.png
package main

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"slices"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/examples/kernels/vulkan"
)

const width, height = 500, 300

// Softmax works on one block, and every device has blocks of 128 threads.
const bars, barHeight = 125, 60

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: kernels JULIA-IR SOFTMAX-IR PICTURE")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func load(device *vulkan.Device, path string, flags ...string) (*vulkan.Program, error) {
	ir, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	options := llspv.Options{Triple: "spirv64-unknown-vulkan1.3", Flags: flags}
	result, err := llspv.Link(context.Background(), []llspv.Input{{Name: path, Data: ir}}, options)
	if err != nil {
		return nil, err
	}
	return device.Load(result.Module, result.Reflection), device.Err()
}

func run(juliaPath, softmaxPath, picturePath string) error {
	device, err := vulkan.Open()
	if err != nil {
		return err
	}
	openCL, err := load(device, juliaPath)
	if err != nil {
		return err
	}
	cuda, err := load(device, softmaxPath)
	if err != nil {
		return err
	}

	field := device.NewBuffer(4 * width * height)
	// The groups at the right and at the bottom are smaller.
	pixels := vulkan.Range{Global: []uint32{width, height}, Local: []uint32{16, 8}}
	if err := openCL.Kernel("julia", field, vulkan.ValueOf[float32](-0.8, 0.156)).Run(pixels); err != nil {
		return err
	}
	lingering := vulkan.View[float32](field)

	row := device.NewBuffer(4 * bars)
	shares := vulkan.View[float32](row)
	for i := range shares {
		shares[i] = lingering[height/2*width+i*width/bars]
	}
	// The kernel's dynamic shared memory is its last parameter.
	block := vulkan.Range{Global: []uint32{bars}, Local: []uint32{bars}}
	if err := cuda.Kernel("softmax", row, vulkan.Local(4*bars)).Run(block); err != nil {
		return err
	}

	var file bytes.Buffer
	if err := png.Encode(&file, draw(lingering, shares)); err != nil {
		return err
	}
	return os.WriteFile(picturePath, file.Bytes(), 0o666)
}

func draw(lingering, shares []float32) image.Image {
	picture, longest, largest := image.NewRGBA(image.Rect(0, 0, width, height+barHeight)), slices.Max(lingering), slices.Max(shares)
	for i, time := range lingering {
		t := time / longest
		picture.Set(i%width, i/width, color.RGBA{uint8(255 * t * t * t), uint8(255 * t * t), uint8(255 * t), 255})
	}
	for x := range width {
		for y := range barHeight {
			shade := color.Black
			if float32(y) < barHeight*shares[x*bars/width]/largest {
				shade = color.White
			}
			picture.Set(x, height+barHeight-1-y, shade)
		}
	}
	return picture
}
