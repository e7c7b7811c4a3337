package spirv

import "slices"

// Extension is one of the extensions that the grammar or its supplement names.
type Extension uint16

func (e Extension) String() string { return extensionNames[e] }

// LookupExtension returns zero for an unknown name.
func LookupExtension(name string) Extension {
	if i, found := slices.BinarySearch(extensionNames[:], name); found {
		return Extension(i)
	}
	return 0
}

// Extensions yields every extension, by name.
func Extensions(yield func(Extension) bool) {
	for e := Extension(1); e < extensionCount && yield(e); e++ {
	}
}

type ExtensionSet [(extensionCount + 63) / 64]uint64

func (s *ExtensionSet) Has(e Extension) bool { return s[e/64]>>(e%64)&1 != 0 }
func (s *ExtensionSet) Add(e Extension)      { s[e/64] |= 1 << (e % 64) }
func (s *ExtensionSet) Remove(e Extension)   { s[e/64] &^= 1 << (e % 64) }

func (s *ExtensionSet) addAll(other *ExtensionSet) {
	for i := range s {
		s[i] |= other[i]
	}
}
