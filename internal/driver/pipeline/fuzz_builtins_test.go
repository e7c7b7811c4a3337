package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/rules"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// This file lists the builtins, each with a call to start from. A slot without a type gets a random one.

func instructionCalls() (calls []call) {
	for _, set := range [...]spirv.Set{spirv.Core, spirv.OpenCLStd} {
		for op := spirv.Op(0).In(set); op.Number() < 7000; op++ {
			info := op.Info()
			if info == nil {
				continue
			}
			c := call{name: "__spirv_" + strings.TrimPrefix(info.Name, "Op"), slots: make([]slot, 1)}
			if set != spirv.Core {
				c.name = "__spirv_ocl_" + info.Name
			}
			if !info.HasResult() {
				c.slots[0].t = "void"
			}
			for _, operand := range info.Arguments() {
				if operand.Kind == spirv.KindIdRef {
					c.slots = append(c.slots, slot{})
				} else if operand.Count == spirv.One {
					c.slots = append(c.slots, slot{t: "i32", value: "3"})
				}
			}
			calls = append(calls, c)
			if rules.Knows(op) && op <= spirv.OpReadClockKHR { // these have the most rules
				calls = append(calls, c, c, c, c)
			}
		}
	}
	return calls
}

func runtimeCalls() (calls []call) {
	add := func(name string, types ...string) {
		c := call{name: name}
		for _, t := range types {
			c.slots = append(c.slots, slot{t: t})
		}
		calls = append(calls, c)
	}
	const generic, pipe, reservation, queue = "ptr addrspace(4)", `target("spirv.Pipe", 0)`, `target("spirv.ReserveId")`, `target("spirv.Queue")`
	for _, direction := range [...]string{"read", "write"} {
		add("__"+direction+"_pipe_2", "i32", pipe, generic, "i32", "i32")
		add("__"+direction+"_pipe_4", "i32", pipe, reservation, "i32", generic, "i32", "i32")
		for _, group := range [...]string{"__", "__work_group_", "__sub_group_"} {
			add(group+"reserve_"+direction+"_pipe", reservation, pipe, "i32", "i32", "i32")
			add(group+"commit_"+direction+"_pipe", "void", pipe, reservation, "i32", "i32")
		}
	}
	add("__get_pipe_num_packets_ro", "i32", pipe, "i32", "i32")
	add("__enqueue_kernel_basic", "i32", queue, "i32", "ptr", "ptr", generic)
	add("__enqueue_kernel_events_varargs", "i32", queue, "i32", "ptr", "i32", generic, generic, "ptr", generic, "i32", "ptr")
	add("__get_kernel_work_group_size_impl", "i32", "ptr", generic)
	add("__translate_sampler_initializer", samplerType, "i32")
	add("__to_global", "ptr addrspace(1)", generic)
	add("printf", "i32", "ptr addrspace(2)", "")
	for _, name := range [...]string{"ConvertE4M3ToFP16EXT", "ConvertE5M2ToBF16EXT", "ClampConvertFP16ToE4M3INTEL", "ConvertInt4ToE5M2INTEL"} {
		add("__builtin_spirv_"+name, "half", "i8")
		add("__builtin_spirv_"+name, "i8", "half")
	}
	for _, postfix := range [...]string{"ConvertFToU_sat", "ConvertSToF_rtz", "FConvert_rtp", "UConvert_sat_rte"} {
		add("__spirv_"+postfix, "", "")
	}
	for which := range spirv.BuiltIn(6200) {
		if spirv.KindBuiltIn.Enumerant(uint32(which)) != nil {
			add("__spirv_BuiltIn"+which.String(), "")
		}
	}
	return calls
}

func intrinsicCalls() (calls []call) {
	for id := range ir.Intrinsics {
		c := call{name: "llvm." + id.String()}
		for _, letter := range regexp.MustCompile(`\{.*\}|[V#:.]`).ReplaceAllString(string(id.Signature()), "") {
			t := map[rune]string{'I': "i32", 'F': "float", 'N': "float", 'T': "i32", 'e': "float", 'B': "i1", 'W': "i32", 'J': "i32", 'S': "i32", 'G': "float",
				'b': "i1", 'c': "i8", 'w': "i32", 'i': "i32", 'f': "float", 'x': "i32", 'y': "<4 x float>", 'p': "ptr", 'v': "void"}[letter]
			c.slots = append(c.slots, slot{t: t})
		}
		if len(c.slots) > 0 {
			calls = append(calls, c)
		}
	}
	return calls
}

var declaration = regexp.MustCompile(`(?m)^(\w+) (?:__\w+ )+(\w+)\(([^()]*)\);`)

// headerCalls has a few overloads of each function of clang's OpenCL C header.
func headerCalls(t testing.TB) (calls []call) {
	header, err := os.ReadFile(filepath.Join(strings.TrimSpace(testtool.Run(t, "clang-22", "-print-resource-dir")), "include", "opencl-c.h"))
	if err != nil {
		t.Fatal(err)
	}
	m := ir.NewModule(0)
	x, counts := m.NewInterner(), map[string]int{}
	for _, match := range declaration.FindAllStringSubmatch(string(header), -1) {
		family := strings.TrimRight(match[2], "0123456789")
		if strings.HasPrefix(family, "convert_") {
			family = "convert"
		}
		// The first, the second, the fourth and so on; but any of those on images.
		counts[family]++
		if n := counts[family]; n&(n-1) != 0 && !strings.Contains(family, "image") {
			continue
		}
		c := call{name: match[2], slots: []slot{{t: typeOfC(x, match[1])}}}
		for param := range strings.SplitSeq(match[3], ",") {
			if t := typeOfC(x, param); t != "void" {
				c.slots = append(c.slots, slot{t: t})
			}
		}
		calls = append(calls, c)
	}
	return calls
}

func typeOfC(x *ir.Interner, spelled string) string {
	if strings.Contains(spelled, "*") {
		space := slices.IndexFunc([]string{"private", "global", "constant", "local", ""}, func(name string) bool { return strings.Contains(spelled, name) })
		return fmt.Sprintf("ptr addrspace(%d)", space)
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(spelled, "size_t", "ulong")) {
		t, _ := abi.TypeNamed(x, word)
		if name, isHandle := strings.CutSuffix(word, "_t"); isHandle {
			t = abi.OpenCLHandle(x, name)
		}
		if word == "void" {
			return word
		} else if t != 0 {
			return x.TypeName(t)
		}
	}
	return "i32"
}
