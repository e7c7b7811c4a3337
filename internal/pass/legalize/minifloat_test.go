package legalize_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// smallFormat lists a format by its largest finite number, and so shares no rule on special values with the pass.
type smallFormat struct {
	name                   string
	bits, fraction, bias   int
	largest                float64
	infinite, unsignedZero bool
}

var smallFormats = []smallFormat{
	{"Float8E5M2", 8, 2, 15, 57344, true, false}, {"Float8E4M3FN", 8, 3, 7, 448, false, false},
	{"Float8E4M3", 8, 3, 7, 240, true, false}, {"Float8E3M4", 8, 4, 3, 15.5, true, false},
	{"Float8E5M2FNUZ", 8, 2, 16, 57344, false, true}, {"Float8E4M3FNUZ", 8, 3, 8, 240, false, true},
	{"Float8E4M3B11FNUZ", 8, 3, 11, 30, false, true}, {"Float6E3M2FN", 6, 2, 3, 28, false, false},
	{"Float6E2M3FN", 6, 3, 1, 7.5, false, false}, {"Float4E2M1FN", 4, 1, 1, 6, false, false},
}

// magnitude goes on past the largest number.
func (f smallFormat) magnitude(code int) float64 {
	exponent, units := code>>f.fraction, code&(1<<f.fraction-1)
	if exponent > 0 {
		units += 1 << f.fraction
	}
	return math.Ldexp(float64(units), max(exponent, 1)-f.bias-f.fraction)
}

func (f smallFormat) decode(code int) float64 {
	sign := 1 << (f.bits - 1)
	value := f.magnitude(code &^ sign)
	switch {
	case f.infinite && value > f.largest && f.magnitude(code&^sign-1) == f.largest:
		value = math.Inf(1)
	case value > f.largest || f.unsignedZero && code == sign:
		return math.NaN()
	}
	return math.Copysign(value, float64(sign-1-code))
}

// encode searches for the neighbours of x. It is -1 where the result is poison.
func (f smallFormat) encode(x float64, mode string, saturates bool) int {
	size, negative, code := math.Abs(x), math.Signbit(x), 0
	for f.magnitude(code) <= f.largest && f.magnitude(code+1) <= size {
		code++
	}
	below, above := size-f.magnitude(code), f.magnitude(code+1)-size
	outward := strings.HasPrefix(mode, "tonearest") || mode == "upward" && !negative || mode == "downward" && negative
	if f.magnitude(code) <= f.largest && below > 0 && outward &&
		(!strings.HasPrefix(mode, "tonearest") || below > above || below == above && (mode == "tonearestaway" || code%2 == 1)) {
		code++
	}
	if f.magnitude(code) > f.largest {
		if saturates || f.infinite && !outward && !math.IsInf(x, 0) {
			code--
		} else if !f.infinite {
			return -1
		}
	}
	if negative && (code != 0 || !f.unsignedZero) {
		code += 1 << (f.bits - 1)
	}
	return code
}

// TestMinifloats gives each conversion a run of the kernel's work items.
func TestMinifloats(t *testing.T) {
	var body strings.Builder
	var inputs []string
	var want []float64
	result := "%x"
	// convert adds a conversion from %x to %r<n>, for the inputs that are added next.
	convert := func(code string) {
		n := strconv.Itoa(len(inputs))
		fmt.Fprintf(&body, "%s\n%%in# = icmp uge i64 %%id, #\n%%out# = select i1 %%in#, float %%r#, float %s\n", code, result)
		text := strings.ReplaceAll(body.String(), "#", n)
		body.Reset()
		body.WriteString(text)
		result = "%out" + n
	}
	add := func(input, output float64) {
		inputs, want = append(inputs, strconv.FormatFloat(input, 'g', -1, 32)), append(want, output)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i, f := range smallFormats {
		wide := [...]string{"float", "double"}[i%2]
		to, from := "bitcast", "bitcast"
		if wide == "double" {
			to, from = "fpext", "fptrunc"
		}
		convert(fmt.Sprintf(`%%c# = fptoui float %%x to i%d
%%w# = call %s @llvm.convert.from.arbitrary.fp(i%[1]d %%c#, metadata !%[3]q)
%%r# = %s %[2]s %%w# to float`, f.bits, wide, f.name, from))
		for code := range 1 << f.bits {
			add(float64(code), f.decode(code))
		}
		for j, mode := range []string{"tonearest", "tonearestaway", "towardzero", "upward", "downward", "tonearest"} {
			saturates := (i+j)%2 == 0
			convert(fmt.Sprintf(`%%w# = %s float %%x to %s
%%c# = call i%d @llvm.convert.to.arbitrary.fp(%[2]s %%w#, metadata !%[4]q, metadata !"round.%s", i1 %v)
%%r# = uitofp i%[3]d %%c# to float`, to, wide, f.bits, f.name, mode, saturates))
			samples := []float64{0, 1e-30, f.largest, f.largest * 1.01, f.largest * 1.2, 1e30, math.Inf(1)}
			for range 12 {
				code := random.IntN(1 << (random.IntN(f.bits-1) + 1))
				middle := float32(f.magnitude(code)+f.magnitude(code+1)) / 2
				samples = append(samples, f.magnitude(code), float64(middle), float64(math.Nextafter32(middle, 0)), float64(math.Nextafter32(middle, 1e30)))
			}
			for _, sample := range samples {
				for _, x := range []float64{float64(float32(sample)), -float64(float32(sample))} {
					if code := f.encode(x, mode, saturates); code >= 0 {
						add(x, float64(code))
					}
				}
			}
		}
	}
	module, err := llspv.Compile(t.Context(), []byte(`declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @convert(ptr addrspace(1) %values) {
%id = call i64 @_Z13get_global_idj(i32 0)
%at = getelementptr float, ptr addrspace(1) %values, i64 %id
%x = load float, ptr addrspace(1) %at
`+body.String()+"store float "+result+", ptr addrspace(1) %at\nret void\n}"), llspv.Options{Triple: "spirv64"})
	if err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, module)
	got := strings.Fields(testtool.Run(t, testtool.OpenCLHost(t), append([]string{testtool.TempFile(t, "convert.spv", module), "convert"}, inputs...)...))
	if len(got) != len(want) {
		t.Fatalf("there are %d results for %d inputs", len(got), len(want))
	}
	for i, text := range got {
		value, _ := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
		if fmt.Sprintf("%.4g", value) != fmt.Sprintf("%.4g", want[i]) {
			t.Fatalf("work item %d makes %s of %s, not %g", i, text, inputs[i], want[i])
		}
	}
}
