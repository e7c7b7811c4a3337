package builtin_test

import (
	"math"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/test/device"
)

// combination is what a reduction or a scan does with two values, and what it gives for none.
type combination[T device.Number] struct {
	identity T
	combine  func(a, b T) T
}

func sum[T device.Number]() combination[T] { return combination[T]{0, func(a, b T) T { return a + b }} }
func product[T device.Number]() combination[T] {
	return combination[T]{1, func(a, b T) T { return a * b }}
}

func least[T device.Number](identity T) combination[T] {
	return combination[T]{identity, func(a, b T) T { return min(a, b) }}
}

func most[T device.Number](identity T) combination[T] {
	return combination[T]{identity, func(a, b T) T { return max(a, b) }}
}

// These say how many of a group's values reach the invocation at an index.
func reduce(int) int        { return device.GroupSize }
func inclusive(own int) int { return own + 1 }
func exclusive(own int) int { return own }

func (c combination[T]) over(count func(own int) int, code string) device.Case {
	return device.Collective(code, func(group []T, own int) T {
		result := c.identity
		for _, x := range group[:count(own)] {
			result = c.combine(result, x)
		}
		return result
	})
}

func TestGroupFunctions(t *testing.T) {
	infinity := float32(math.Inf(1))
	device.OnOpenCL(t, slices.Concat(groupCases[int32](math.MinInt32, math.MaxInt32), groupCases[uint32](0, math.MaxUint32), groupCases(-infinity, infinity)))
}

func groupCases[T device.Number](lowest, highest T) (cases []device.Case) {
	_, letter := openCLType[T]()
	for _, scope := range []string{"work_group_", "sub_group_"} {
		add := func(name string, c combination[T]) {
			code := func(kind string) string { return call("%r = $R", scope+kind+name, letter, "$A %a") }
			cases = append(cases, c.over(reduce, code("reduce_")), c.over(inclusive, code("scan_inclusive_")), c.over(exclusive, code("scan_exclusive_")))
		}
		add("add", sum[T]())
		add("min", least(highest))
		add("max", most(lowest))
	}
	return cases
}

func wave(name string) string { return "%r = call $R @llvm.spv." + name + "($A %a)" }

func TestWaveIntrinsics(t *testing.T) {
	infinity := float32(math.Inf(1))
	from := func(code string, lane func(own int) int) device.Case {
		return device.Collective(code, func(group []int32, own int) int32 { return group[lane(own)] })
	}
	const positive = "%t = icmp sgt i32 %a, 0; "
	count := func(values []int32) int32 {
		return int32(len(slices.DeleteFunc(slices.Clone(values), func(x int32) bool { return x <= 0 })))
	}
	vote := func(name string, holds func(positives int32) bool) device.Case {
		return device.Collective(positive+"%v = call i1 @llvm.spv.wave."+name+"(i1 %t); %r = zext i1 %v to i32",
			func(group []int32, _ int) uint32 { return device.Truth(holds(count(group))) })
	}
	device.OnVulkan(t, slices.Concat(waveCases[int32](math.MinInt32, math.MaxInt32), waveCases(-infinity, infinity), []device.Case{
		least[uint32](math.MaxUint32).over(reduce, wave("wave.reduce.umin")), most[uint32](0).over(reduce, wave("wave.reduce.umax")),
		combination[int32]{-1, func(a, b int32) int32 { return a & b }}.over(reduce, wave("wave.reduce.and")),
		combination[int32]{0, func(a, b int32) int32 { return a | b }}.over(reduce, wave("wave.reduce.or")),
		combination[int32]{0, func(a, b int32) int32 { return a ^ b }}.over(reduce, wave("wave.reduce.xor")),
		from(wave("wave.readlane.first"), func(int) int { return 0 }),
		from("%r = call $R @llvm.spv.wave.readlane($A %a, i32 2)", func(int) int { return 2 }),
		from(wave("quad.read.across.x"), func(own int) int { return own ^ 1 }), from(wave("quad.read.across.y"), func(own int) int { return own ^ 2 }),
		from(wave("quad.read.across.diagonal"), func(own int) int { return own ^ 3 }),
		vote("all", func(n int32) bool { return n == device.GroupSize }), vote("any", func(n int32) bool { return n > 0 }),
		vote("all.equal", func(n int32) bool { return n%device.GroupSize == 0 }),
		device.Collective(positive+"%r = call i32 @llvm.spv.wave.active.countbits(i1 %t)", func(group []int32, _ int) int32 { return count(group) }),
		device.Collective(positive+"%r = call i32 @llvm.spv.subgroup.prefix.bit.count(i1 %t)", func(group []int32, own int) int32 { return count(group[:own]) }),
	}))
}

func waveCases[T device.Number](lowest, highest T) []device.Case {
	return []device.Case{
		sum[T]().over(reduce, wave("wave.reduce.sum")), sum[T]().over(exclusive, wave("wave.prefix.sum")),
		product[T]().over(reduce, wave("wave.product")), product[T]().over(exclusive, wave("wave.prefix.product")),
		least(highest).over(reduce, wave("wave.reduce.min")), most(lowest).over(reduce, wave("wave.reduce.max")),
	}
}
