package ir

import "strings"

// Signature is a pattern for the types of a call: the result, a colon, then the arguments.
// One type, T, is bound by the first of its letters.
//
//	T  any type       I  integers       F  floats        N  either
//	V  before one of those: it is a vector
//	e  T's lane type
//
// These have T's lanes:
//
//	B  i1    W  i32    J  any integer    S  an integer as wide    G  any float    P  pointers
//
// These stand alone:
//
//	b  i1    c  i8    w  i32    i  a scalar integer    f  a scalar float    x  integers    y  floats
//	u  a vector    p  a pointer    h  a target type    v  void    t  token    m  metadata    ?  anything
//
// Braces hold a struct's fields, # makes the next argument a constant, and a dot allows any more.
type Signature string

// NeedsConstant reports whether more than the types decides a match.
func (s Signature) NeedsConstant() bool { return strings.Contains(string(s), "#") }

// Fits reports whether a call in f with that result type and those arguments matches s.
func (m *Module) Fits(s Signature, f *Func, result Type, args []Value) bool {
	match := matcher{Module: m}
	// The first round only binds T, which may come after types that depend on it.
	for _, match.strict = range [...]bool{false, true} {
		pattern, ok := match.one(s, result)
		pattern = pattern[min(1, len(pattern)):]
		for _, arg := range args {
			if pattern == "" || !ok {
				return false
			}
			if pattern == "." {
				break
			}
			if pattern[0] == '#' {
				if _, isInt := m.Unsigned(arg); !isInt {
					return false
				}
				pattern = pattern[1:]
			}
			pattern, ok = match.one(pattern, m.TypeIn(f, arg))
		}
		if !ok || pattern != "" && pattern != "." {
			return false
		}
	}
	return true
}

type matcher struct {
	*Module
	bound  Type
	strict bool
}

// one matches t against the start of pattern, and returns the rest.
func (m *matcher) one(pattern Signature, t Type) (Signature, bool) {
	switch info := m.Info(t); pattern[0] {
	case 'V':
		rest, ok := m.one(pattern[1:], t)
		return rest, ok && info.Kind == KindVector
	case '{':
		ok := info.Kind == KindStruct
		pattern = pattern[1:]
		for i := 0; ok && i < len(info.Fields); i++ {
			ok = pattern[0] != '}'
			if ok {
				pattern, ok = m.one(pattern, info.Fields[i])
			}
		}
		return pattern[1:], ok && pattern[0] == '}'
	}
	return pattern[1:], m.letter(pattern[0], t)
}

func (m *matcher) letter(letter byte, t Type) bool {
	scalar := m.Scalar(t)
	kind := m.Kind(scalar)
	if letter == 'T' || letter == 'I' || letter == 'F' || letter == 'N' {
		if m.bound == 0 {
			m.bound = t
		}
		return t == m.bound && (letter == 'T' || kind == KindInt && letter != 'F' || kind == KindFloat && letter != 'I')
	}
	if !m.strict {
		return true
	}
	if letter <= 'Z' && letter >= 'A' && m.Lanes(t) != m.Lanes(m.bound) {
		return false
	}
	switch letter {
	case 'e':
		return t == m.Scalar(m.bound)
	case 'B':
		return scalar == I1
	case 'W':
		return scalar == I32
	case 'S':
		return kind == KindInt && m.Bits(t) == m.Bits(m.bound)
	case 'J', 'x':
		return kind == KindInt
	case 'G', 'y':
		return kind == KindFloat
	case 'P':
		return kind == KindPointer
	case 'b':
		return t == I1
	case 'c':
		return t == I8
	case 'w':
		return t == I32
	case 'i':
		return m.Kind(t) == KindInt
	case 'f':
		return m.Kind(t) == KindFloat
	case 'u':
		return m.Kind(t) == KindVector
	case 'p':
		return m.Kind(t) == KindPointer
	case 'h':
		return kind == KindTarget
	case 'v':
		return t == Void
	case 't':
		return t == Token
	case 'm':
		return t == Metadata
	}
	return letter == '?'
}
