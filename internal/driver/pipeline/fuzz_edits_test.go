package pipeline_test

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// editedBits changes a few bits that lie together, as one field's do.
func editedBits(r dice, bitcode []byte) []byte {
	edited := slices.Clone(bitcode)
	edited[r.IntN(len(edited))] ^= byte(pick(r, []int{1, 1, 1, 2, 3, 5}) << r.IntN(8))
	return edited
}

// editedText makes one edit of a kind that often leaves IR that can be read.
func editedText(r dice, text []byte) []byte {
	switch r.IntN(10) {
	case 0:
		return withLinesEdited(r, text)
	case 1, 2:
		return withTypeReplaced(r, text)
	case 3:
		return withTokenReplaced(r, text, true)
	}
	return withTokenReplaced(r, text, false)
}

func withLinesEdited(r dice, text []byte) []byte {
	lines := bytes.SplitAfter(text, []byte("\n"))
	i := r.IntN(len(lines))
	switch j := min(i+1+r.IntN(3), len(lines)-1); r.IntN(3) {
	case 0:
		lines[i] = nil
	case 1:
		lines[i], lines[j] = lines[j], lines[i]
	default:
		lines[j] = slices.Concat(lines[i], lines[j])
	}
	return bytes.Join(lines, nil)
}

var (
	wholeType  = regexp.MustCompile(`<\d+ x \w+>|addrspace\(\d+\)|\b(i\d+|half|bfloat|float|double)\b`)
	scalarType = regexp.MustCompile(`^(i\d+|half|bfloat|float|double|ptr)$`)
)

// withTypeReplaced changes a type or an address space wherever it stands, or in a run of lines.
func withTypeReplaced(r dice, text []byte) []byte {
	start := r.IntN(len(text) + 1)
	place := wholeType.FindIndex(text[start:])
	if place == nil {
		return withTokenReplaced(r, text, false)
	}
	old := text[start+place[0] : start+place[1]]
	var with string
	switch {
	case old[0] == 'a':
		with = "addrspace(" + strconv.Itoa(r.IntN(15)) + ")"
	case old[0] == '<':
		with = "<" + pick(r, laneCounts) + string(old[bytes.IndexByte(old, ' '):])
	case old[0] == 'i':
		with = pick(r, integerTypes)
	default:
		with = pick(r, floatTypes)
	}
	if r.oneIn(8) {
		with = r.anyType()
	}
	if r.oneIn(3) {
		end := min(len(text), start+place[1]+r.IntN(300))
		return slices.Concat(text[:start], bytes.ReplaceAll(text[start:end], old, []byte(with)), text[end:])
	}
	return bytes.ReplaceAll(text, old, []byte(with))
}

// tokens are the names, keywords and numbers outside comments.
func tokens(text []byte) (found [][2]int) {
	inToken := func(b byte) bool {
		return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || strings.IndexByte("%@!#-_.", b) >= 0
	}
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && inToken(text[i]) {
			i++
		}
		if i > start {
			found = append(found, [2]int{start, i})
		}
		if i < len(text) && text[i] == ';' {
			i += max(0, bytes.IndexByte(text[i:], '\n'))
		}
	}
	return found
}

// synonyms are keywords that can stand for one another.
var synonyms = []string{"add sub mul udiv sdiv urem srem shl lshr ashr and or xor", "fadd fsub fmul fdiv frem", "zext sext", "fptoui fptosi",
	"eq ne ugt uge ult ule sgt sge slt sle", "oeq ogt oge olt ole one ord uno ueq une", "compute vertex pixel",
	"monotonic acquire release acq_rel seq_cst", "xchg add sub nand max umin fadd fmax uinc_wrap usub_sat", "global constant",
	"private internal external weak linkonce_odr available_externally", "spir_func spir_kernel", "poison undef zeroinitializer null"}

// withTokenReplaced puts another token of its kind in the place of one, or of all that are the same.
func withTokenReplaced(r dice, text []byte, everywhere bool) []byte {
	places := tokens(text)
	if len(places) == 0 {
		return text
	}
	at := func(place [2]int) string { return string(text[place[0]:place[1]]) }
	for range 20 {
		to := pick(r, places)
		old, with := at(to), ""
		switch kind := kindOf(old); {
		case kind == '0' && !r.oneIn(4):
			with = r.number()
		case kind == '%' && r.oneIn(4):
			with = pick(r, []string{"poison", "undef", "zeroinitializer"})
		case kind == 'a' && !r.oneIn(20):
			for _, group := range synonyms {
				if words := strings.Fields(group); slices.Contains(words, old) {
					with = pick(r, words)
				}
			}
		default:
			for _, other := range places[max(0, r.IntN(len(places))-1):] {
				if kindOf(at(other)) == kind && with == "" {
					with = at(other)
				}
			}
		}
		if with == "" || with == old {
			continue
		}
		if !everywhere {
			return slices.Concat(text[:to[0]], []byte(with), text[to[1]:])
		}
		return bytes.ReplaceAll(text, text[max(0, to[0]-1):min(len(text), to[1]+1)],
			slices.Concat(text[max(0, to[0]-1):to[0]], []byte(with), text[to[1]:min(len(text), to[1]+1)]))
	}
	return text
}

func kindOf(token string) byte {
	switch first := token[0]; {
	case first == '-' || first >= '0' && first <= '9':
		return '0'
	case first < 'A':
		return first
	case scalarType.MatchString(token):
		return 'T'
	}
	return 'a'
}

// number is most often small, as enumerants are, or a bit of a mask.
func (r dice) number() string {
	switch r.IntN(10) {
	case 0:
		return strconv.Itoa(1 << r.IntN(17))
	case 1:
		return strconv.Itoa(1<<r.IntN(17) | 1<<r.IntN(6))
	case 2, 3:
		return strconv.Itoa(r.IntN(48))
	case 4:
		return pick(r, []string{"-1", "264", "528", "2147483648", "4416", "4424", "4440", "5286", "5300", "6442"})
	}
	return strconv.Itoa(r.IntN(5))
}
