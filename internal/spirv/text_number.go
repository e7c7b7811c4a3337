package spirv

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

type numberType struct {
	bits          int
	float, signed bool
	encoded       bool // a float that is not IEEE's
}

func (p *printer) number(t numberType, words []Word, isCase bool) {
	if len(words) > 2 && p.dialect == Assembler { // which has no such literals, but takes raw words
		for _, w := range words {
			p.word("!" + strconv.FormatUint(uint64(w), 10))
		}
		return
	}
	if len(words) > 2 {
		wide := new(big.Int)
		for i := len(words) - 1; i >= 0; i-- {
			wide.Lsh(wide, 32).Add(wide, big.NewInt(int64(words[i])))
		}
		p.word(wide.String())
		return
	}
	bits := uint64(words[0])
	if len(words) == 2 {
		bits |= uint64(words[1]) << 32
	}
	switch {
	case t.float && t.bits >= 32:
		p.word(formatFloat(bits, t.bits, p.dialect))
	case t.float && p.dialect == Assembler:
		p.word(hexFloat(bits, t))
	case t.signed && t.bits <= 32:
		p.word(strconv.Itoa(int(int32(bits))))
	case t.signed || isCase && t.bits == 64 && p.dialect == LLC:
		p.word(strconv.FormatInt(int64(bits), 10))
	default:
		p.word(strconv.FormatUint(bits, 10))
	}
}

func formatFloat(bits uint64, width int, dialect Dialect) string {
	value := math.Float64frombits(bits)
	if width == 32 {
		value = float64(math.Float32frombits(uint32(bits)))
	}
	switch {
	case dialect == Assembler && (math.IsInf(value, 0) || math.IsNaN(value) || math.Abs(value) < 1e-37 && value != 0):
		return hexFloat(bits, numberType{bits: width})
	case math.IsNaN(value):
		return "0x1.8p+128"
	case math.IsInf(value, 1):
		return "0x1p+128"
	case math.IsInf(value, -1):
		return "-0x1p+128"
	}
	// C's %.17g: Go's differs in when it turns to an exponent, and keeps trailing zeros in 'e'.
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', 16, 64), "e")
	power, _ := strconv.Atoi(exponent)
	if power < -4 || power >= 17 {
		return trimZeros(mantissa) + "e" + exponent
	}
	return trimZeros(strconv.FormatFloat(value, 'f', 16-power, 64))
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}

// hexFloat spells any bit pattern for spirv-as, which takes the exponent past the largest for infinities and NaNs.
func hexFloat(bits uint64, t numberType) string {
	fractionBits := map[int]int{8: 2, 16: 10, 32: 23, 64: 52}[t.bits]
	if t.encoded && t.bits == 16 {
		fractionBits = 7
	}
	exponentBits := t.bits - 1 - fractionBits
	sign := strings.Repeat("-", int(bits>>(t.bits-1)&1))
	fraction, exponent := bits&(1<<fractionBits-1), int(bits>>fractionBits&(1<<exponentBits-1))
	if exponent == 0 {
		if fraction == 0 {
			return sign + "0x0p+0"
		}
		for exponent = 1; fraction>>fractionBits == 0; exponent-- {
			fraction <<= 1
		}
		fraction &= 1<<fractionBits - 1
	}
	digits := (fractionBits + 3) / 4
	return fmt.Sprintf("%s0x1.%0*xp%+d", sign, digits, fraction<<(4*digits-fractionBits), exponent-(1<<(exponentBits-1)-1))
}
