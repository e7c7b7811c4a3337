package logical_test

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/test/testtool"
)

var programs = flag.Uint64("programs", 24, "how many random shaders to run")

// TestRandomPrograms runs shaders whose pointers take every form on Vulkan, and compares their buffers with a model's.
func TestRandomPrograms(t *testing.T) {
	host := testtool.VulkanHost(t)
	for seed := range *programs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newProgram(seed)
			defer func() {
				if t.Failed() {
					t.Log(p.text())
				}
			}()
			module, err := llspv.Compile(context.Background(), []byte(p.text()), llspv.Options{})
			if err != nil {
				t.Fatal(err)
			}
			testtool.Validate(t, module, "--target-env", "vulkan1.3", "--scalar-block-layout")
			path := testtool.TempFile(t, "shader.spv", module)
			secrets, _ := binary.Append(nil, binary.LittleEndian, p.secrets)
			args := []string{path, "storage=" + words(secrets)}
			for _, o := range p.objects[:4] {
				args = append(args, o.kind+"="+words(o.first))
			}
			lines := strings.Split(testtool.Run(t, host, args...), "\n")
			for i, o := range slices.DeleteFunc(p.objects[:4], func(o *object) bool { return o.readOnly }) {
				p.compare(t, o, lines[i+1])
			}
		})
	}
}

// words pads bytes to whole vectors.
func words(bytes []byte) string {
	var list []string
	for word := range slices.Chunk(slices.Concat(bytes, make([]byte, 16-len(bytes)%16)), 4) {
		list = append(list, fmt.Sprint(binary.LittleEndian.Uint32(word)))
	}
	return strings.Join(list, ",")
}

func (p *program) compare(t *testing.T, o *object, line string) {
	var got []byte
	for word := range strings.FieldsSeq(line) {
		n, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		got = binary.LittleEndian.AppendUint32(got, uint32(n))
	}
	p.leaves(o.t, 0, func(scalar ir.Type, offset int) {
		if end := offset + p.size(scalar); !slices.Equal(got[offset:end], o.bytes[offset:end]) {
			t.Fatalf("%s has %x at byte %d, want %x", o.start, got[offset:end], offset, o.bytes[offset:end])
		}
	})
}
