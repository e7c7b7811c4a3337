package llparse

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/llspv/llspv/internal/base/diag"
)

// scanner reads tokens on demand. Between calls, pos is at the start of the next token.
type scanner struct {
	src  string
	pos  int
	base diag.Pos
}

// The classes of bytes.
const (
	blank   = 1 << iota
	part    // of a keyword, a label or a name
	comment // may start one
)

var classes = [256]uint8{
	' ': blank, '\t': blank, '\n': blank, '\r': blank, ';': comment, '/': comment,
	'0': part, part, part, part, part, part, part, part, part, part,
	'A': part, part, part, part, part, part, part, part, part, part, part, part, part,
	part, part, part, part, part, part, part, part, part, part, part, part, part,
	'a': part, part, part, part, part, part, part, part, part, part, part, part, part,
	part, part, part, part, part, part, part, part, part, part, part, part, part,
	'_': part, '.': part, '$': part, '-': part,
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func (s *scanner) at(offset int) diag.Pos { return s.base + diag.At(offset) }
func (s *scanner) here() diag.Pos         { return s.at(s.pos) }

// peek is the next token's first byte, or zero at the end.
func (s *scanner) peek() byte { return s.byteAt(s.pos) }

func (s *scanner) byteAt(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

// moveTo goes to the first token at or after i.
func (s *scanner) moveTo(i int) {
	// Most tokens come at once or after one space.
	if src := s.src; uint(i+1) < uint(len(src)) && i >= 0 {
		if src[i] == ' ' {
			i++
		}
		if classes[src[i]]&(blank|comment) == 0 {
			s.pos = i
			return
		}
	}
	s.skipBlanks(i)
}

func (s *scanner) skipBlanks(i int) {
	src := s.src
	for uint(i) < uint(len(src)) {
		class := classes[src[i]]
		if class&(blank|comment) == 0 {
			break
		}
		if class == blank {
			i++
			continue
		}
		after := s.afterComment(i)
		if after == i {
			break
		}
		i = after
	}
	s.pos = i
}

// afterComment is the end of the comment that starts at i, or i if none does.
func (s *scanner) afterComment(i int) int {
	if s.src[i] == ';' {
		for i < len(s.src) && s.src[i] != '\n' && s.src[i] != '\r' {
			i++
		}
		return i
	}
	if s.byteAt(i+1) != '*' {
		return i
	}
	length := strings.Index(s.src[i+2:], "*/")
	if length < 0 {
		diag.Fail(s.at(i), "this comment does not end")
	}
	return i + length + 4
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.moveTo(s.pos + 1)
	return true
}

func (s *scanner) expect(c byte) {
	if s.peek() != c {
		s.expected("'" + string(c) + "'")
	}
	s.moveTo(s.pos + 1)
}

func (s *scanner) expected(what string) {
	found := "the end of the file"
	if word := s.peekWord(); word != "" {
		found = "'" + word[:min(len(word), 40)] + "'"
	} else if s.pos < len(s.src) {
		r, _ := utf8.DecodeRuneInString(s.src[s.pos:])
		found = strconv.QuoteRune(r)
	}
	diag.Fail(s.here(), "expected %s, found %s", what, found)
}

func (s *scanner) wordEnd(i int) int {
	src := s.src
	for uint(i) < uint(len(src)) && classes[src[i]]&part != 0 {
		i++
	}
	return i
}

func (s *scanner) peekWord() string { return s.src[s.pos:s.wordEnd(s.pos)] }

// word is empty if the next token is no word.
func (s *scanner) word() string {
	word := s.peekWord()
	s.skip(word)
	return word
}

// skip goes past a token that has been peeked at.
func (s *scanner) skip(token string) { s.moveTo(s.pos + len(token)) }

func (s *scanner) acceptWord(word string) bool {
	end := s.pos + len(word)
	if end > len(s.src) || s.src[s.pos:end] != word || classes[s.byteAt(end)]&part != 0 {
		return false
	}
	s.moveTo(end)
	return true
}

// acceptText goes past several tokens at once, if they are spelled as LLVM prints them. They must end where a token does.
func (s *scanner) acceptText(text string) bool {
	if !strings.HasPrefix(s.src[s.pos:], text) {
		return false
	}
	s.moveTo(s.pos + len(text))
	return true
}

func (s *scanner) expectWord(word string) {
	if !s.acceptWord(word) {
		s.expected("'" + word + "'")
	}
}

// digits reads the decimal number at i, without going on. It fails if there is none or it needs over 63 bits.
func (s *scanner) digits(i int) (value uint64, end int, ok bool) {
	src, start := s.src, i
	for ; uint(i) < uint(len(src)) && isDigit(src[i]); i++ {
		value = value*10 + uint64(src[i]-'0')
	}
	return value, i, i > start && i-start <= 18
}

func (s *scanner) unsigned() uint64 {
	value, end, ok := s.digits(s.pos)
	if !ok {
		var err error
		value, err = strconv.ParseUint(s.src[s.pos:end], 10, 64)
		if err != nil {
			s.expected("a number below 2^64")
		}
	}
	s.moveTo(end)
	return value
}

func (s *scanner) atMost(what string, limit uint64) uint64 {
	pos := s.here()
	value := s.unsigned()
	diag.Limit(pos, what, value, limit)
	return value
}

func (s *scanner) stringEnd(open int) int {
	length := strings.IndexByte(s.src[open+1:], '"')
	if length < 0 {
		diag.Fail(s.at(open), "this string does not end")
	}
	return open + length + 2
}

// text reads a string in quotes.
func (s *scanner) text() string {
	if s.peek() != '"' {
		s.expected("a string")
	}
	start, end := s.pos, s.stringEnd(s.pos)
	s.moveTo(end)
	return unescape(s.src[start+1 : end-1])
}

func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if b, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(b), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

// name is what follows % or @: text, or a number if text is empty.
type name struct {
	text   string
	number uint64
}

func (n name) spelled(sigil string) string {
	if n.text == "" {
		return sigil + strconv.FormatUint(n.number, 10)
	}
	return sigil + n.text
}

// numberAfterSigil goes past a token such as %12 or !12 if one is next, and the number is below limit.
func (s *scanner) numberAfterSigil(limit int) (number int, ok bool) {
	src, start := s.src, s.pos+1
	i := start
	for ; uint(i) < uint(len(src)) && isDigit(src[i]); i++ {
		number = number*10 + int(src[i]-'0')
	}
	if uint(i-start-1) >= 9 || number >= limit || uint(i) >= uint(len(src)) || classes[src[i]]&part != 0 {
		return 0, false
	}
	s.moveTo(i)
	return number, true
}

// name reads the sigil that is next and the name after it.
func (s *scanner) name() name {
	s.pos++
	return s.bareName()
}

func (s *scanner) bareName() name {
	if number, end, ok := s.digits(s.pos); ok && classes[s.byteAt(end)]&part == 0 {
		s.moveTo(end)
		return name{number: number}
	}
	pos := s.here()
	var text string
	if s.peek() == '"' {
		text = s.text()
	} else {
		text = s.peekWord()
		if s.byteAt(s.pos+len(text)) >= utf8.RuneSelf {
			diag.Fail(pos, "a name with characters outside ASCII must be in quotes")
		}
		s.skip(text)
	}
	if text == "" {
		diag.Fail(pos, "expected a name")
	}
	return name{text: text}
}

// skipGroup goes past the bracket that is next, and all up to its match.
func (s *scanner) skipGroup() {
	start := s.here()
	for depth := 0; ; {
		switch s.peek() {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"':
			s.pos = s.stringEnd(s.pos) - 1
		default:
			if s.pos >= len(s.src) {
				diag.Fail(start, "this bracket is never closed")
			}
		}
		s.moveTo(s.pos + 1)
		if depth <= 0 {
			return
		}
	}
}

// onNewLine reports whether the next token is the first of its line.
func (s *scanner) onNewLine() bool {
	i := s.pos
	for i > 0 && (s.src[i-1] == ' ' || s.src[i-1] == '\t') {
		i--
	}
	return i == 0 || s.src[i-1] == '\n' || s.src[i-1] == '\r'
}
