package bitcode

import (
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
)

// field is a value and its width in bits.
type field struct{ value, width uint64 }

// records reads a block of these fields, whose abbreviation ids have three bits.
func records(fields ...field) (all [][]uint64, err *diag.Error) {
	s, bit := stream{data: make([]byte, 32)}, uint64(0)
	for _, f := range fields {
		for i := range f.width {
			s.data[bit/8] |= byte(f.value>>i&1) << (bit % 8)
			bit++
		}
	}
	err = diag.Catch(func() {
		s.read(block{id: blockTypes, end: 256, width: 3}, func() { all = append(all, append([]uint64{s.code}, s.ops...)) }, nil)
	})
	return all, err
}

func TestAMalformedAbbreviationIsAnErrorOnlyIfUsed(t *testing.T) {
	lonelyArray := []field{{idDefineAbbrev, 3}, {1, 5}, {0, 1}, {encodingArray, 3}}
	got, err := records(append(lonelyArray, field{idUnabbreviated, 3}, field{9, 6}, field{1, 6}, field{32 | 1, 6}, field{2, 6})...)
	if err != nil || len(got) != 1 || !slices.Equal(got[0], []uint64{9, 65}) {
		t.Errorf("got %v and the error %v", got, err)
	}
	if _, err := records(append(lonelyArray, field{idFirstAbbrev, 3})...); err == nil || !strings.Contains(err.Message, "out of place") {
		t.Errorf("got the error %v", err)
	}
}

func TestARecordCannotClaimMoreThanItsBlockHolds(t *testing.T) {
	million := []field{{32, 6}, {32, 6}, {32, 6}, {31, 6}}
	if _, err := records(append([]field{{idUnabbreviated, 3}, {9, 6}}, million...)...); err == nil || !strings.Contains(err.Message, "past the end") {
		t.Errorf("got the error %v", err)
	}
}
