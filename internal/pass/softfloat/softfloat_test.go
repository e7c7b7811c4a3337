package softfloat_test

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

var modes = [...]struct {
	name string
	big  big.RoundingMode
}{{"towardzero", big.ToZero}, {"upward", big.ToPositiveInf}, {"downward", big.ToNegativeInf}, {"tonearestaway", big.ToNearestAway}}

// operation is a constrained intrinsic. Its operands are of %x, %y and %z, the i64 %a and the double %d.
type operation struct {
	name, operands string
	// native decides what is not a finite number, and exact all else.
	native func(x, y, z float64) float64
	exact  func(result, x, y, z *big.Float) *big.Float
}

var operations = [...]operation{
	{"fadd", "T %x, T %y", func(x, y, _ float64) float64 { return x + y }, func(r, x, y, _ *big.Float) *big.Float { return sum(r, x, y) }},
	{"fsub", "T %x, T %y", func(x, y, _ float64) float64 { return x - y }, func(r, x, y, _ *big.Float) *big.Float { return sum(r, x, y.Neg(y)) }},
	{"fmul", "T %x, T %y", func(x, y, _ float64) float64 { return x * y }, func(r, x, y, _ *big.Float) *big.Float { return r.Mul(x, y) }},
	{"fdiv", "T %x, T %y", func(x, y, _ float64) float64 { return x / y }, func(r, x, y, _ *big.Float) *big.Float { return r.Quo(x, y) }},
	{"fma", "T %x, T %y, T %z", math.FMA, func(r, x, y, z *big.Float) *big.Float { return sum(r, x.Mul(x, y), z) }},
	{"sqrt", "T %x", func(x, _, _ float64) float64 { return math.Sqrt(x) }, func(r, x, _, _ *big.Float) *big.Float { return r.Sqrt(x) }},
	{"sitofp", "i64 %a", nil, nil},
	{"uitofp", "i64 %a", nil, nil},
	{"fptrunc", "double %d", nil, nil},
}

// sum corrects package big, for which 0 + -0 is 0 in every mode.
func sum(result, x, y *big.Float) *big.Float {
	result.Add(x, y)
	if x.Sign() == 0 && y.Sign() == 0 && x.Signbit() != y.Signbit() && result.Mode() == big.ToNegativeInf {
		result.Neg(result)
	}
	return result
}

// exactBits holds any product and sum of doubles.
const exactBits = 4400

type format struct {
	name string
	ir.Format
}

func (f format) value(bits uint64) float64 { return math.Float64frombits(f.Widen(bits)) }

// want is the bits of the right result for a row. All NaNs are the same.
func (f format) want(op operation, row [4]uint64, mode big.RoundingMode) uint64 {
	result := new(big.Float).SetPrec(exactBits).SetMode(mode)
	switch wide := math.Float64frombits(row[3]); {
	case op.name == "sitofp":
		return f.rounded(result.SetInt64(int64(row[3])), mode)
	case op.name == "uitofp":
		return f.rounded(result.SetUint64(row[3]), mode)
	case op.name == "fptrunc" && math.IsNaN(wide):
		return f.Infinity() + 1
	case op.name == "fptrunc":
		return f.rounded(result.SetFloat64(wide), mode)
	}
	// Scaled down, finite operands cannot overflow, so what is not finite comes from them.
	var exact [3]*big.Float
	var small [3]float64
	for i := range exact {
		x := f.value(row[i])
		small[i], _ = math.Frexp(x)
		if exact[i] = new(big.Float).SetPrec(exactBits); !math.IsNaN(x) {
			exact[i].SetFloat64(x)
		}
	}
	if math.IsNaN(op.native(small[0], small[1], small[2])) {
		return f.Infinity() + 1
	}
	return f.rounded(op.exact(result, exact[0], exact[1], exact[2]), mode)
}

func (f format) rounded(x *big.Float, mode big.RoundingMode) uint64 {
	sign := uint64(0)
	if x.Signbit() {
		sign = f.Sign()
	}
	if x.IsInf() {
		return sign | f.Infinity()
	}
	outward := mode == big.ToPositiveInf && sign == 0 || mode == big.ToNegativeInf && sign != 0
	last := max(x.MantExp(nil)-1, 1-f.Bias()) - int(f.Fraction)
	units := new(big.Float).SetMantExp(new(big.Float).Abs(x), -last)
	if mode == big.ToNearestAway {
		units.Add(units, big.NewFloat(0.5))
	}
	whole, _ := units.Uint64()
	if outward && !units.IsInt() {
		whole++
	}
	bits, _ := f.Encode(math.Ldexp(float64(whole), last))
	if bits == f.Infinity() && !outward && mode != big.ToNearestAway {
		bits--
	}
	return sign | bits
}

// rows has all pairs of the edge values, and numbers with few digits or near exponents, which tie and cancel.
func (f format) rows() (rows [][4]uint64) {
	random := rand.New(rand.NewPCG(5, uint64(f.Fraction)))
	one := uint64(f.Bias()) << f.Fraction
	edges := []uint64{0, 1, 3, 1<<f.Fraction - 1, 1 << f.Fraction, one - 1, one, one + 1, f.Infinity() - 1, f.Infinity(), f.Infinity() | f.QuietBit()}
	for _, edge := range edges {
		edges = append(edges, edge|f.Sign())
	}
	for _, x := range edges {
		for _, y := range edges {
			rows = append(rows, [4]uint64{x, y, edges[random.IntN(len(edges))], f.Widen(x) + random.Uint64N(3)})
		}
	}
	fewDigits := func(bits uint64, digits uint32) uint64 { return bits &^ (1<<random.Uint32N(digits+1) - 1) }
	for i := range 1200 {
		var row [4]uint64
		for j := range 3 {
			row[j] = random.Uint64N(f.Infinity())
			if i%3 > 0 {
				row[j] = one - 12<<f.Fraction + random.Uint64N(24<<f.Fraction)
			}
			row[j] = fewDigits(row[j], f.Fraction) | f.Sign()*random.Uint64N(2)
		}
		if i%3 == 1 {
			row[2], _ = f.Encode(-f.value(row[0]) * f.value(row[1]))
		}
		row[3] = fewDigits(random.Uint64()>>random.UintN(64), 52)
		if i%2 == 0 {
			row[3] = fewDigits(f.Widen(row[0])^random.Uint64N(1<<(52-f.Fraction)), 52)
		}
		rows = append(rows, row)
	}
	return rows
}

const function = `define i64 @f%[1]d(i64 %%x0, i64 %%y0, i64 %%z0, i64 %%a) {
  %[2]s
  %%d = bitcast i64 %%a to double
  %%r = call T @llvm.experimental.constrained.%[3]s(%[4]s, metadata !"round.%[5]s", metadata !"fpexcept.ignore")
  %%lane = insertelement <%[6]d x T> zeroinitializer, T %%r, i32 0
  %%bits = bitcast <%[6]d x T> %%lane to i64
  ret i64 %%bits
}
`

const driver = `@rows = constant [%[1]d x [4 x i64]] [%[2]s]
@line = constant [6 x i8] c"%%llx\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
  br label %%row
row:
  %%i = phi i32 [0, %%entry], [%%next, %%row]
  %%p = getelementptr [4 x i64], ptr @rows, i32 %%i
  %%all = load [4 x i64], ptr %%p
  %%x = extractvalue [4 x i64] %%all, 0
  %%y = extractvalue [4 x i64] %%all, 1
  %%z = extractvalue [4 x i64] %%all, 2
  %%a = extractvalue [4 x i64] %%all, 3
  %[3]s
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, %[1]d
  br i1 %%more, label %%row, label %%end
end:
  ret i32 0
}
`

// TestAgainstExactArithmetic runs under lli what the constrained intrinsics become.
func TestAgainstExactArithmetic(t *testing.T) {
	for _, f := range []format{{"half", ir.FormatOf(ir.Half)}, {"bfloat", ir.FormatOf(ir.BFloat)}, {"float", ir.FormatOf(ir.Float)}, {"double", ir.FormatOf(ir.Double)}} {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			f.check(t)
		})
	}
}

func (f format) check(t *testing.T) {
	type tried struct {
		operation
		mode int
	}
	var all []tried
	var module, calls, unpacking string
	lanes := 64 / (1 + f.Exponent + f.Fraction)
	for _, name := range "xyz" {
		unpacking += fmt.Sprintf("%%%[1]c1 = bitcast i64 %%%[1]c0 to <%[2]d x T>\n%%%[1]c = extractelement <%[2]d x T> %%%[1]c1, i32 0\n", name, lanes)
	}
	for _, op := range operations {
		for mode := range modes {
			// SPIR-V has the other conversions, but not for bfloat.
			if op.exact == nil && modes[mode].big != big.ToNearestAway && f.name != "bfloat" || op.name == "fptrunc" && f.name == "double" {
				continue
			}
			module += fmt.Sprintf(function, len(all), unpacking, op.name, op.operands, modes[mode].name, lanes)
			calls += fmt.Sprintf("%%r%[1]d = call i64 @f%[1]d(i64 %%x, i64 %%y, i64 %%z, i64 %%a)\ncall i32 (ptr, ...) @printf(ptr @line, i64 %%r%[1]d)\n", len(all))
			all = append(all, tried{op, mode})
		}
	}
	rows := f.rows()
	var constants []string
	for _, row := range rows {
		constants = append(constants, fmt.Sprintf("[4 x i64] [i64 %d, i64 %d, i64 %d, i64 %d]", int64(row[0]), int64(row[1]), int64(row[2]), int64(row[3])))
	}
	legal := legalized(t, strings.ReplaceAll(module, "T", f.name))
	results := strings.NewReader(lli.Run(t, legal+fmt.Sprintf(driver, len(rows), strings.Join(constants, ", "), calls), "-O0"))
	for _, row := range rows {
		for _, c := range all {
			var got uint64
			if _, err := fmt.Fscanf(results, "%x\n", &got); err != nil {
				t.Fatal(err)
			}
			if got&^f.Sign() > f.Infinity() {
				got = f.Infinity() + 1
			}
			if want := f.want(c.operation, row, modes[c.mode].big); got != want {
				t.Fatalf("%s %s of %x is %x, not %x", c.name, modes[c.mode].name, row, got, want)
			}
		}
	}
}

// legalized is the module's IR once the intrinsics are gone. The whole compile must give a valid module.
func legalized(t *testing.T, module string) string {
	var log, words bytes.Buffer
	options := pipeline.Options{Log: &log, VerifyEach: true, PrintAfter: []string{"bfloat"}}
	compiled, err := pipeline.Compile(t.Context(), []byte("target triple = \"spirv64\"\n"+module), &options)
	if err != nil {
		t.Fatalf("in %s: %s", err.Function, err.Message)
	}
	if _, err := compiled.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, words.Bytes())
	return lli.WithoutSPIRV(log.String())
}
