// Package archive reads the static libraries of ar: GNU's, BSD's, and thin ones.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	regularMagic = "!<arch>\n"
	thinMagic    = "!<thin>\n"
	headerSize   = 60
)

// Member is a file in an archive.
type Member struct {
	Name string
	Data []byte
	// External is set in a thin archive, where Name is the file's path from the archive's directory.
	External bool
}

// Is reports whether data starts as an archive does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(regularMagic)) || bytes.HasPrefix(data, []byte(thinMagic))
}

// Members lists an archive's files, without its tables of symbols and names.
func Members(data []byte) ([]Member, error) {
	var members []Member
	var longNames []byte
	thin := bytes.HasPrefix(data, []byte(thinMagic))
	for at := len(regularMagic); at < len(data); at += at & 1 {
		if len(data)-at < headerSize {
			return nil, errCutOff
		}
		header := string(data[at : at+headerSize])
		size, err := strconv.ParseUint(strings.TrimSpace(header[48:58]), 10, 31)
		if err != nil || header[58:] != "`\n" {
			return nil, fmt.Errorf("the archive has a malformed header at byte %d", at)
		}
		at += headerSize
		m := Member{Name: strings.TrimRight(header[:16], " ")}
		isTable := m.Name == "/" || m.Name == "//" || m.Name == "/SYM64/" || m.Name == "/<ECSYMBOLS>/"
		m.External = thin && !isTable
		if !m.External {
			if size > uint64(len(data)-at) {
				return nil, errCutOff
			}
			m.Data = data[at : at+int(size)]
			at += int(size)
		}
		switch {
		case m.Name == "//":
			longNames = m.Data
		case isTable:
		case !m.findName(longNames):
			return nil, fmt.Errorf("the archive lacks the name of its member %q", m.Name)
		case !strings.HasPrefix(m.Name, "__.SYMDEF"):
			members = append(members, m)
		}
	}
	return members, nil
}

var errCutOff = errors.New("the archive is cut off")

// findName replaces the header's name by the one that it stands for.
func (m *Member) findName(longNames []byte) bool {
	if digits, ok := strings.CutPrefix(m.Name, "#1/"); ok {
		length, err := strconv.ParseUint(digits, 10, 31)
		if err != nil || length > uint64(len(m.Data)) {
			return false
		}
		m.Name, m.Data = string(bytes.TrimRight(m.Data[:length], "\x00")), m.Data[length:]
		return true
	}
	if digits, ok := strings.CutPrefix(m.Name, "/"); ok {
		offset, err := strconv.ParseUint(strings.TrimRight(digits, " /"), 10, 31)
		if err != nil || offset >= uint64(len(longNames)) {
			return false
		}
		const longestName = 4096
		name := longNames[offset:min(offset+longestName, uint64(len(longNames)))]
		end := bytes.IndexAny(name, "\n\x00")
		if end < 0 {
			return false
		}
		m.Name = string(name[:end])
	}
	m.Name = strings.TrimSuffix(m.Name, "/")
	return true
}
