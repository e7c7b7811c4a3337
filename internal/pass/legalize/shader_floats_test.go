package legalize_test

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/test/testtool"
)

// shaderOperation is code that makes %r, of type T, of the operands %x, %y and %z, and of %n, which is %y as an integer.
type shaderOperation struct {
	code string
	want func(x, y, z float64) float64
	// approximate ones are checked closely only where Vulkan promises accuracy; doubles have none of them.
	approximate bool
}

func exactly(code string, want func(x, y, z float64) float64) shaderOperation {
	return shaderOperation{code: code, want: want}
}

func ofOne(name string, want func(float64) float64, approximate bool) shaderOperation {
	return shaderOperation{"%r = call T @llvm." + name + "(T %x)", func(x, _, _ float64) float64 { return want(x) }, approximate}
}

func ofTwo(name string, want func(x, y float64) float64, approximate bool) shaderOperation {
	return shaderOperation{"%r = call T @llvm." + name + "(T %x, T %y)", func(x, y, _ float64) float64 { return want(x, y) }, approximate}
}

func saturated(y float64) int {
	if math.IsNaN(y) {
		return 0
	}
	return int(max(math.MinInt32, min(math.MaxInt32, y)))
}

// fusedToOdd is x*y+z as a double that rounds to a narrower type as the exact result would.
func fusedToOdd(x, y, z float64) float64 {
	nearest := math.FMA(x, y, z)
	if nearest == 0 || math.IsNaN(nearest-nearest) {
		return nearest
	}
	exact := new(big.Float).SetPrec(1024).SetFloat64(x)
	exact.Mul(exact, big.NewFloat(y)).Add(exact, big.NewFloat(z))
	cut := new(big.Float).SetPrec(53).SetMode(big.ToZero).Set(exact)
	result, _ := cut.Float64()
	if cut.Acc() != big.Exact {
		return math.Float64frombits(math.Float64bits(result) | 1)
	}
	return result
}

func sumTowardZero(format ir.Format, x, y float64) float64 {
	if math.IsNaN(x - x + y - y) {
		return x + y
	}
	sum, _ := new(big.Float).SetPrec(uint(format.Fraction+1)).SetMode(big.ToZero).Add(big.NewFloat(x), big.NewFloat(y)).Float64()
	largest := math.Float64frombits(format.Widen(format.Infinity() - 1))
	return max(-largest, min(sum, largest))
}

func shaderOperations(t ir.Type) []shaderOperation {
	fused := fusedToOdd
	if t == ir.Double {
		fused = math.FMA
	}
	all := []shaderOperation{
		exactly("%r = frem T %x, %y", func(x, y, _ float64) float64 { return math.Mod(x, y) }),
		exactly(`%r = call T @llvm.experimental.constrained.frem(T %x, T %z, metadata !"round.tonearest", metadata !"fpexcept.ignore")`,
			func(x, _, z float64) float64 { return math.Mod(x, z) }),
		exactly(`%r = call T @llvm.experimental.constrained.fadd(T %x, T %z, metadata !"round.towardzero", metadata !"fpexcept.ignore")`,
			func(x, _, z float64) float64 { return sumTowardZero(ir.FormatOf(t), x, z) }),
		exactly("%r = call T @llvm.fma(T %x, T %y, T %z)", fused),
		exactly("%r = call T @llvm.ldexp(T %x, i32 %n)", func(x, y, _ float64) float64 { return math.Ldexp(x, saturated(y)) }),
		exactly("%p = call {T, i32} @llvm.frexp(T %x)\n%r = extractvalue {T, i32} %p, 0", func(x, _, _ float64) float64 { f, _ := math.Frexp(x); return f }),
		exactly("%r = fmul T %x, 0.0", func(x, _, _ float64) float64 { return x * 0 }),
		exactly("%r = fdiv T %x, %y", func(x, y, _ float64) float64 { return x / y }),
		ofOne("sqrt", math.Sqrt, false), ofOne("fabs", math.Abs, false), ofOne("ceil", math.Ceil, false),
		ofTwo("minimum", func(x, y float64) float64 { return min(x, y) }, false),
		ofTwo("maxnum", func(x, y float64) float64 {
			if x > y || math.IsNaN(y) {
				return x
			}
			return y
		}, false),
		ofOne("log", math.Log, true), ofOne("exp2", math.Exp2, true), ofOne("exp", math.Exp, true), ofOne("asin", math.Asin, true),
		ofOne("atan", math.Atan, true), ofOne("tanh", math.Tanh, true), ofOne("sinh", math.Sinh, true),
		ofTwo("pow", math.Pow, true), ofTwo("atan2", func(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }, true),
		{"%r = call T @llvm.powi(T %x, i32 %n)", func(x, y, _ float64) float64 { return math.Pow(x, float64(saturated(y))) }, true},
	}
	if t != ir.Double { // lavapipe's Trunc leaves a large double as it is
		all = append(all, ofOne("round", math.Round, false))
	}
	if t != ir.Half {
		half := ir.FormatOf(ir.Half)
		all = append(all, exactly("%h = fptrunc T %x to half\n%r = fpext half %h to T", func(x, _, _ float64) float64 { return nearestIn(half, x) }))
	}
	// The bits of a predicate say on which outcomes it holds: equal, greater, less, unordered.
	for p := ir.OEQ; p < ir.FTrue; p++ {
		all = append(all, exactly("%c = fcmp "+p.String()+" T %x, %y\n%r = uitofp i1 %c to T", func(x, y, _ float64) float64 {
			for bit, outcome := range [...]bool{x == y, x > y, x < y} {
				if outcome {
					return float64(p >> bit & 1)
				}
			}
			return float64(p >> 3)
		}))
	}
	return all
}

func nearestIn(format ir.Format, x float64) float64 {
	bits, _ := format.Encode(x)
	return math.Float64frombits(format.Widen(bits))
}

// shaderOperands are all pairs of notable numbers, random ones, and sums that cancel or nearly tie.
func shaderOperands(format ir.Format) (all [][3]float64) {
	least, last := math.Ldexp(1, 1-format.Bias()), math.Ldexp(1, -int(format.Fraction))
	notable := []float64{0, 1, 0.5, 2, 3, 2049, 1 + 1.0/2048 + last, 100, least, math.Ldexp(2-last, format.Bias()), math.Inf(1)}
	for _, x := range notable {
		notable = append(notable, -x)
	}
	notable = append(notable, math.NaN())
	rng := rand.New(rand.NewPCG(1, uint64(format.Fraction)))
	random := func(exponents int) float64 {
		return nearestIn(format, math.Ldexp((1+rng.Float64())*float64(1-2*rng.IntN(2)), rng.IntN(2*exponents)-exponents))
	}
	for _, x := range notable {
		for _, y := range notable {
			all = append(all, [3]float64{x, y, notable[rng.IntN(len(notable))]})
		}
	}
	for range 40 {
		x, y, wide, short := random(3), random(3), format.Bias()-1, 1+math.Ldexp(1, -int(format.Fraction+1)/2)
		all = append(all, [3]float64{x, y, -x * y}, [3]float64{x, y, random(8)}, [3]float64{random(wide), random(wide), random(wide)},
			[3]float64{short, 1 + math.Ldexp(float64(1+2*rng.IntN(8)), -int(format.Fraction+2)/2), random(2) * last * last / 16},
			[3]float64{1 + last, (1 - last) * last / 2, random(1)})
	}
	return all
}

// floatShader applies each operation to each triple of binding 0, and writes to binding 1. Each number has 64 bits there.
func floatShader(name string, operations []shaderOperation, count int) string {
	var functions, calls strings.Builder
	for i, o := range operations {
		fmt.Fprintf(&functions, "define internal T @f%d(T %%x, T %%y, T %%z, i32 %%n) {\n%s\nret T %%r\n}\n", i, o.code)
		fmt.Fprintf(&calls, "%%r%d = call T @f%[1]d(T %%x, T %%y, T %%z, i32 %%n)\n%%p%[1]d = getelementptr i64, P %%results, i32 %[1]d\nstore T %%r%[1]d, P %%p%[1]d\n", i)
	}
	return strings.NewReplacer("T", name, "P", "ptr addrspace(11)", "H", `target("spirv.VulkanBuffer", [0 x i8], 12, 1)`).Replace(fmt.Sprintf(`
target triple = "spirv1.6-unknown-vulkan1.3-compute"
%s
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="%d,1,1" {
%%id = call i32 @llvm.spv.flattened.thread.id.in.group()
%%in = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
%%out = call H @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
%%from = call P @llvm.spv.resource.getbasepointer(H %%in)
%%to = call P @llvm.spv.resource.getbasepointer(H %%out)
%%results = getelementptr [%d x i64], P %%to, i32 %%id
%%px = getelementptr [3 x i64], P %%from, i32 %%id
%%py = getelementptr i64, P %%px, i32 1
%%pz = getelementptr i64, P %%px, i32 2
%%x = load T, P %%px
%%y = load T, P %%py
%%z = load T, P %%pz
%%n = call i32 @llvm.fptosi.sat(T %%y)
%sret void
}`, &functions, count, len(operations), &calls))
}

func (o shaderOperation) accepts(format ir.Format, operands [3]float64, got float64) bool {
	want, least := nearestIn(format, o.want(operands[0], operands[1], operands[2])), math.Ldexp(1, 1-format.Bias())
	if strings.Contains(o.code, "fptrunc") {
		least = 1.0 / (1 << 14)
	}
	switch {
	case math.IsNaN(want) || math.IsNaN(got):
		return math.IsNaN(want) == math.IsNaN(got)
	case math.Signbit(got) != math.Signbit(want) && (!o.approximate || operands[0] == 0 || math.Abs(want) > 0.01):
		return false
	case got == want, got == 0 && math.Abs(want) < least:
		return true
	}
	const near = 1.0 / 32
	huge := math.Ldexp(1, format.Bias()-1)
	return o.approximate && (math.Abs(got-want) <= near*max(near, math.Abs(want)) && !math.IsInf(want, 0) || min(math.Abs(got), math.Abs(want)) >= huge && !math.IsInf(want, 0))
}

// TestFloatsInShaders compares the operations without fast-math flags, on Vulkan, with Go's.
func TestFloatsInShaders(t *testing.T) {
	host := testtool.VulkanHost(t)
	for name, scalar := range map[string]ir.Type{"half": ir.Half, "float": ir.Float, "double": ir.Double} {
		t.Run(name, func(t *testing.T) {
			format := ir.FormatOf(scalar)
			operations, operands := shaderOperations(scalar), shaderOperands(format)
			operations = slices.DeleteFunc(operations, func(o shaderOperation) bool { return o.approximate && scalar == ir.Double })
			var words []string
			for i := range operands {
				for j, x := range operands[i] {
					if math.Abs(x) < math.Ldexp(1, 1-format.Bias()) {
						x = math.Copysign(0, x) // a driver may flush it
					}
					bits, _ := format.Encode(x)
					operands[i][j], words = nearestIn(format, x), append(words, fmt.Sprint(uint32(bits), ",", bits>>32))
				}
			}
			module, err := llspv.Compile(context.Background(), []byte(floatShader(name, operations, len(operands))), llspv.Options{})
			if err != nil {
				t.Fatal(err)
			}
			testtool.Validate(t, module, "--target-env", "vulkan1.3")
			output := testtool.Run(t, host, testtool.TempFile(t, "floats.spv", module), "storage="+strings.Join(words, ","),
				"storage="+strings.Repeat("0,0,", len(operands)*len(operations)))
			results := strings.Fields(strings.Split(output, "\n")[1])
			for j, o := range operations {
				for i, triple := range operands {
					at := 2 * (i*len(operations) + j)
					low, _ := strconv.Atoi(results[at])
					high, _ := strconv.Atoi(results[at+1])
					if got := math.Float64frombits(format.Widen(uint64(high)<<32 | uint64(uint32(low)))); !o.accepts(format, triple, got) {
						t.Errorf("%s\ngives %v for %v, want %v", o.code, got, triple, o.want(triple[0], triple[1], triple[2]))
						break
					}
				}
			}
		})
	}
}
