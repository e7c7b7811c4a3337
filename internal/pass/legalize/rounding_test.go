package legalize_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/test/testtool"
)

// table is code that computes the i32 %r from the i32s %a, %b and %c, with rows of those three and the result.
type table struct {
	code string
	rows [][4]uint32
}

// TestRounding checks on a device the conversions and sums that are rounded by integer code.
func TestRounding(t *testing.T) {
	tables := []table{fusedBFloats()}
	for _, f := range []miniFloat{{"Float8E5M2", 8, 2, 15, 0x7B}, {"Float8E4M3FN", 8, 3, 7, 0x7E}, {"Float8E4M3FNUZ", 8, 3, 8, 0x7F}, {"Float4E2M1FN", 4, 1, 1, 7}} {
		tables = append(tables, f.widened(), f.narrowed("tonearest"), f.narrowed("upward"))
	}
	var module, calls strings.Builder
	for i, table := range tables {
		var words []string
		for _, row := range table.rows {
			words = append(words, fmt.Sprintf("<4 x i32> <i32 %d, i32 %d, i32 %d, i32 %d>", int32(row[0]), int32(row[1]), int32(row[2]), int32(row[3])))
		}
		fmt.Fprintf(&module, checker, i, len(table.rows), strings.Join(words, ", "), strings.ReplaceAll(table.code, "; ", "\n"))
		fmt.Fprintf(&calls, "call void @check%d(ptr addrspace(1) %%out)\n", i)
	}
	path := compileTo(t, module.String()+"define spir_kernel void @k(ptr addrspace(1) %out) {\n"+calls.String()+"ret void\n}", "spirv64")
	args := append([]string{path, "k"}, strings.Fields(strings.Repeat("-1 ", len(tables)))...)
	output := testtool.Command{Name: testtool.OpenCLHost(t), Args: args, Env: []string{testtool.NoVectorizer}}.Run(t)
	for i, right := range strings.Fields(string(output)) {
		if right != fmt.Sprint(len(tables[i].rows)) {
			t.Errorf("only the first %s of %d rows are right for %s", right, len(tables[i].rows), tables[i].code)
		}
	}
}

// checker stores the number of rows before the first that is wrong.
const checker = `@rows%[1]d = internal addrspace(2) constant [%[2]d x <4 x i32>] [%[3]s]
define internal void @check%[1]d(ptr addrspace(1) %%out) {
entry:
  br label %%row
row:
  %%i = phi i32 [0, %%entry], [%%next, %%row]
  %%p = getelementptr <4 x i32>, ptr addrspace(2) @rows%[1]d, i32 %%i
  %%v = load <4 x i32>, ptr addrspace(2) %%p
  %%a = extractelement <4 x i32> %%v, i32 0
  %%b = extractelement <4 x i32> %%v, i32 1
  %%c = extractelement <4 x i32> %%v, i32 2
  %%want = extractelement <4 x i32> %%v, i32 3
  %[4]s
  %%right = icmp eq i32 %%r, %%want
  %%step = zext i1 %%right to i32
  %%next = add i32 %%i, %%step
  %%more = icmp ult i32 %%next, %[2]d
  %%again = and i1 %%more, %%right
  br i1 %%again, label %%row, label %%end
end:
  %%count = uitofp i32 %%next to float
  %%slot = getelementptr float, ptr addrspace(1) %%out, i32 %[1]d
  store float %%count, ptr addrspace(1) %%slot
  ret void
}
`

// fusedBFloats has many products that lie halfway between two results, so that a far smaller addend decides.
func fusedBFloats() table {
	var code string
	for _, name := range []string{"a", "b", "c"} {
		code += fmt.Sprintf("%%%[1]s0 = trunc i32 %%%[1]s to i16; %%%[1]s1 = bitcast i16 %%%[1]s0 to bfloat; ", name)
	}
	fused := table{code: code + "%z = call bfloat @llvm.fma(bfloat %a1, bfloat %b1, bfloat %c1); %h = bitcast bfloat %z to i16; %r = zext i16 %h to i32"}
	random := rand.New(rand.NewPCG(3, 4))
	finite := func() uint32 { return random.Uint32N(0x7F80) | random.Uint32N(2)<<15 }
	exact := func(bits uint32) *big.Float {
		return new(big.Float).SetPrec(1000).SetFloat64(float64(math.Float32frombits(bits << 16)))
	}
	for i := range 1000 {
		a, b, c := finite(), finite(), finite()
		if i%2 == 0 {
			b = b&^0x7F | 0x40
		}
		sum := exact(a)
		sum.Mul(sum, exact(b)).Add(sum, exact(c)).SetMode(big.ToZero).SetPrec(50)
		odd, _ := sum.Float64()
		if sum.Acc() != big.Exact {
			odd = math.Float64frombits(math.Float64bits(odd) | 1)
		}
		want, _ := ir.FormatOf(ir.BFloat).Encode(odd)
		fused.rows = append(fused.rows, [4]uint32{a, b, c, uint32(want)})
	}
	return fused
}

type miniFloat struct {
	name                 string
	bits, fraction, bias int
	largest              uint32
}

// value is that of a finite code without a sign.
func (f miniFloat) value(code uint32) float32 {
	exponent, significand := int(code>>f.fraction), float64(code&(1<<f.fraction-1))
	if exponent > 0 {
		significand += float64(int(1) << f.fraction)
	}
	return float32(math.Ldexp(significand, max(exponent, 1)-f.bias-f.fraction))
}

func (f miniFloat) widened() table {
	all := table{code: fmt.Sprintf(`%%x = trunc i32 %%a to i%d; %%z = call float @llvm.convert.from.arbitrary.fp(i%[1]d %%x, metadata !"%s"); %%r = bitcast float %%z to i32`, f.bits, f.name)}
	for code := uint32(1); code <= f.largest; code++ {
		all.rows = append(all.rows, [4]uint32{code, 3: math.Float32bits(f.value(code))}, [4]uint32{code | 1<<(f.bits-1), 3: math.Float32bits(-f.value(code))})
	}
	return all
}

// narrowed tries each number, the middle between it and the next, and the floats around that.
func (f miniFloat) narrowed(mode string) table {
	all := table{code: fmt.Sprintf(`%%x = bitcast i32 %%a to float; %%z = call i%d @llvm.convert.to.arbitrary.fp(float %%x, metadata !"%s", metadata !"round.%s", i1 true); `+
		"%%r = zext i%[1]d %%z to i32", f.bits, f.name, mode)}
	add := func(bits, nearest, upward uint32) {
		all.rows = append(all.rows, [4]uint32{bits, 3: map[string]uint32{"tonearest": nearest, "upward": upward}[mode]})
	}
	for code := range f.largest {
		middle := math.Float32bits((f.value(code) + f.value(code+1)) / 2)
		add(math.Float32bits(f.value(code)), code, code)
		add(middle-1, code, code+1)
		add(middle, code+code&1, code+1)
		add(middle+1, code+1, code+1)
		if sign := uint32(1) << (f.bits - 1); code > 0 {
			add(middle+1|1<<31, code+1|sign, code|sign)
		}
	}
	add(math.Float32bits(float32(math.Inf(1))), f.largest, f.largest)
	return all
}
