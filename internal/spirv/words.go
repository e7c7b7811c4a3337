package spirv

import (
	"encoding/binary"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
)

// Word is a word of an instruction before ids are given out. Its top bits say what it is:
//
//	0...  a literal
//	10..  an id that is local to a Chunk
//	110.  the id of a module-level declaration
//	111.  a count of following words that are literals whatever their top bit
//
// So a literal that may reach 1<<31 goes through AppendLiteral or AppendString.
type Word uint32

// ID is a Word that names a result. Zero is none.
type ID = Word

const (
	localTag    Word = 0b100 << 29
	declaredTag Word = 0b110 << 29
	rawTag      Word = 0b111 << 29
	payload     Word = 1<<29 - 1
)

// SPIR-V's universal limits.
const (
	MaxWords      = 65535
	MaxBound      = 4194303
	MaxGlobals    = 65535
	MaxLocals     = 524287
	MaxParameters = 255
	MaxIndices    = 255
	MaxMembers    = 16383
	MaxCases      = 16383
	MaxNesting    = 1023
)

// MaxString is the length in bytes of a string that fits any instruction with few other operands.
const MaxString = 4 * (MaxWords - 16)

// IsDeclared reports whether the word is the id of something at module level.
func (w Word) IsDeclared() bool { return w&rawTag == declaredTag }

func AppendLiteral(words []Word, value uint32) []Word {
	if value >= 1<<31 {
		words = append(words, rawTag|1)
	}
	return append(words, Word(value))
}

// AppendNumber adds a number of the given width, low word first.
func AppendNumber(words []Word, value uint64, bits uint32) []Word {
	words = AppendLiteral(words, uint32(value))
	if bits > 32 {
		words = AppendLiteral(words, uint32(value>>32))
	}
	return words
}

// AppendString adds s as SPIR-V wants it: valid UTF-8, ended by its only NUL.
func AppendString(words []Word, s string) []Word {
	s = Clean(s)
	diag.Limit(0, "the length of a name or string", uint64(len(s)), MaxString)
	words = append(grow.Room(words, len(s)/4+3), rawTag|Word(len(s)/4+1))
	for ; len(s) >= 4; s = s[4:] {
		words = append(words, Word(s[0])|Word(s[1])<<8|Word(s[2])<<16|Word(s[3])<<24)
	}
	var last [4]byte
	copy(last[:], s)
	return append(words, Word(binary.LittleEndian.Uint32(last[:])))
}

// Clean replaces what a SPIR-V string cannot hold by U+FFFD.
func Clean(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// decodeString reads a string from final words, and tells how many it took.
func decodeString(words []Word) (string, int) {
	var text []byte
	for i, w := range words {
		for range 4 {
			if byte(w) == 0 {
				return string(text), i + 1
			}
			text = append(text, byte(w))
			w >>= 8
		}
	}
	return string(text), len(words)
}

// stream is a run of instructions. A header's count includes the markers of raw words.
type stream []Word

func header(op Op, words int) Word {
	if words > MaxWords {
		refuseLong(op, words)
	}
	return Word(words)<<16 | Word(op)
}

//go:noinline
func refuseLong(op Op, words int) {
	diag.Limit(0, "the number of words in one "+op.String(), uint64(words), MaxWords)
}

// extend adds an instruction and returns it. The caller fills in what lies between the header and the operands.
func (s *stream) extend(op Op, head int, operands []Word) []Word {
	start, count := len(*s), head+len(operands)
	first := header(op, count)
	if cap(*s)-start < count {
		*s = grow.Room(*s, count)
	}
	*s = (*s)[:start+count]
	words := (*s)[start:]
	words[0] = first
	// Operands are few, and copy is a call.
	for i, rest := 0, words[head:][:len(operands)]; i < len(rest); i++ {
		rest[i] = operands[i]
	}
	return words
}

func (s *stream) addPlain(op Op, operands []Word) { s.extend(op, 1, operands) }

func (s *stream) addName(id ID, name string) {
	start := len(*s)
	*s = AppendString(append(*s, 0, id), name[:min(len(name), MaxString/3)])
	(*s)[start] = header(OpName, len(*s)-start)
}

// eachDeclared calls visit for each module-level id that the stream names.
func (s stream) eachDeclared(visit func(ID)) {
	for at := 0; at < len(s); {
		end := at + int(s[at]>>16)
		for at++; at < end; at++ {
			if w := s[at]; w >= rawTag {
				at += int(w & payload)
			} else if w >= declaredTag {
				visit(w)
			}
		}
	}
}

// resolve appends the stream's final form to out, which may share its memory from the start.
// Local ids count from base; final gives the ids of declarations.
func (s stream) resolve(out []Word, base Word, final []Word) []Word {
	out = grow.Room(out, len(s))
	for at := 0; at < len(s); {
		op, end, start := s[at]&0xFFFF, at+int(s[at]>>16), len(out)
		out = append(out, 0)
		for at++; at < end; at++ {
			switch w := s[at]; {
			case w < localTag:
				out = append(out, w)
			case w < declaredTag:
				out = append(out, base+w-localTag)
			case w < rawTag:
				out = append(out, final[w&payload])
			default:
				count := int(w & payload)
				out = append(out, s[at+1:at+1+count]...)
				at += count
			}
		}
		out[start] = Word(len(out)-start)<<16 | op
	}
	return out
}
