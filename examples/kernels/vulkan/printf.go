//go:build linux && (amd64 || arm64)

package vulkan

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

type printfBuffer struct {
	Offset, BufferSize int
	Formats            []struct {
		Text  string
		Sizes []int
	}
}

// conversion has the flags, the lanes, the length and the letter.
var conversion = regexp.MustCompile(`%([-+ #0-9.]*)(?:v(\d+))?(hh|hl|h|l)?([%a-zA-Z])`)

// Printed takes from the buffer what the kernels have printed so far.
func (p *Program) Printed() string {
	if p.printed == nil {
		return ""
	}
	var text strings.Builder
	words := View[uint32](p.printed)
	for rest := words[1:min(len(words), 1+int(words[0]))]; len(rest) > 0; {
		format, data := p.Printf.Formats[rest[0]], bytesOf(rest[1:]...)
		var arguments [][]byte
		for _, size := range format.Sizes {
			if size > len(data) {
				return text.String() // the buffer was full
			}
			arguments, data = append(arguments, data[:size]), data[size:]
		}
		text.WriteString(conversion.ReplaceAllStringFunc(format.Text, func(spec string) string {
			if spec == "%%" || len(arguments) == 0 {
				return spec[1:]
			}
			argument := arguments[0]
			arguments = arguments[1:]
			return p.convert(conversion.FindStringSubmatch(spec), argument)
		}))
		rest = rest[len(rest)-len(data)/4:]
	}
	clear(words)
	return text.String()
}

func (p *Program) convert(spec []string, data []byte) string {
	lanes, size := 1, len(data)
	if spec[2] != "" {
		lanes, _ = strconv.Atoi(spec[2])
		size = map[string]int{"hh": 1, "h": 2, "hl": 4, "l": 8}[spec[3]]
	}
	texts := make([]string, lanes)
	for i := range texts {
		var bits [1]uint64
		copy(bytesOf(bits[:]...), data[i*size:][:size])
		switch verb, unused := "%"+spec[1], 64-8*size; {
		case spec[4] == "s":
			texts[i] = fmt.Sprintf(verb+"s", p.Printf.Formats[bits[0]].Text)
		case spec[4] == "d" || spec[4] == "i":
			texts[i] = fmt.Sprintf(verb+"d", int64(bits[0])<<unused>>unused)
		case strings.Contains("uoxXcp", spec[4]):
			texts[i] = fmt.Sprintf(verb+strings.NewReplacer("u", "d", "p", "x").Replace(spec[4]), bits[0])
		case size == 8:
			texts[i] = fmt.Sprintf(verb+spec[4], math.Float64frombits(bits[0]))
		default:
			texts[i] = fmt.Sprintf(verb+spec[4], math.Float32frombits(uint32(bits[0])))
		}
	}
	return strings.Join(texts, ",")
}
