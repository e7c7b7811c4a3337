package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf16"
)

// These limits end a file that names itself, or that has no end.
const (
	mostArgumentFiles = 10_000
	mostArgumentBytes = 64 << 20
)

// arguments is a command line in which each @file is replaced by the arguments in it.
type arguments struct {
	words, files []string
	bytesRead    int
	flagsEnded   bool
}

// add goes on after an error, so that the flags still say how to show the first, which it returns.
func (a *arguments) add(words []string) (first error) {
	for _, word := range words {
		name, isFile := strings.CutPrefix(word, "@")
		if !isFile || name == "" || a.flagsEnded {
			a.words = append(a.words, word)
			a.flagsEnded = a.flagsEnded || word == "--"
		} else if first == nil {
			first = a.addFile(name)
		}
	}
	return first
}

func (a *arguments) addFile(name string) error {
	if len(a.files) == mostArgumentFiles {
		return fmt.Errorf("@%s: more than %d files of arguments; does one name itself?", name, mostArgumentFiles)
	}
	a.files = append(a.files, name)
	file, err := os.Open(name)
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, int64(mostArgumentBytes+1-a.bytesRead)))
		file.Close()
	}
	if err != nil {
		return fmt.Errorf("@%s: cannot read it: %w", name, rootCause(err))
	}
	a.bytesRead += len(data)
	if a.bytesRead > mostArgumentBytes {
		return fmt.Errorf("@%s: more than %d bytes of arguments", name, mostArgumentBytes)
	}
	if runtime.GOOS == "windows" {
		return a.add(splitWindows(decodeText(data)))
	}
	return a.add(splitUnix(decodeText(data)))
}

// decodeText reads UTF-8, or UTF-16 with a byte order mark, which Windows's build tools write.
func decodeText(data []byte) string {
	const mark = '\uFEFF'
	for _, order := range [...]binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == mark {
			units := make([]uint16, len(data)/2-1)
			for i := range units {
				units[i] = order.Uint16(data[2+2*i:])
			}
			return string(utf16.Decode(units))
		}
	}
	return strings.TrimPrefix(string(data), string(mark))
}

// splitter gathers words. A word may be empty if it was quoted.
type splitter struct {
	words   []string
	word    []byte
	started bool
}

func (s *splitter) add(text string) { s.word, s.started = append(s.word, text...), true }

func (s *splitter) endWord() []string {
	if s.started {
		s.words = append(s.words, string(s.word))
	}
	s.word, s.started = s.word[:0], false
	return s.words
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// splitUnix follows GCC's rules: either quote groups, and a backslash escapes any byte, in quotes too.
func splitUnix(text string) []string {
	var s splitter
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			s.add(text[i : i+1])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, s.started = c, true
		case quote == 0 && isSpace(c):
			s.endWord()
		default:
			s.add(text[i : i+1])
		}
	}
	return s.endWord()
}

// splitWindows follows Microsoft's rules: backslashes escape only before a double quote.
func splitWindows(text string) []string {
	var s splitter
	quoted := false
	for text != "" {
		rest := strings.TrimLeft(text, `\`)
		slashes := text[:len(text)-len(rest)]
		beforeQuote := strings.HasPrefix(rest, `"`)
		switch {
		case beforeQuote && len(slashes)%2 == 1:
			s.add(slashes[:len(slashes)/2] + `"`)
			text = rest[1:]
		case beforeQuote && slashes != "":
			s.add(slashes[:len(slashes)/2])
			text = rest
		case slashes != "":
			s.add(slashes)
			text = rest
		case quoted && strings.HasPrefix(text, `""`):
			s.add(`"`)
			text = text[2:]
		case beforeQuote:
			quoted, s.started, text = !quoted, true, text[1:]
		case !quoted && isSpace(text[0]):
			s.endWord()
			text = text[1:]
		default:
			s.add(text[:1])
			text = text[1:]
		}
	}
	return s.endWord()
}
