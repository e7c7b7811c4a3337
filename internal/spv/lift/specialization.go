package lift

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Specialization is a value for the specialization constants with an id. Only its size must match their type.
type Specialization struct {
	ID, Bytes uint32
	Bits      uint64
}

type specializedType struct {
	name  string
	t     ir.Type
	bytes uint32
}

var specializedTypes = [...]specializedType{{"i1", ir.I1, 1}, {"i8", ir.I8, 1}, {"i16", ir.I16, 2}, {"i32", ir.I32, 4}, {"i64", ir.I64, 8}, {"f16", ir.Half, 2}, {"f32", ir.Float, 4}, {"f64", ir.Double, 8}}

// ParseSpecializations reads items such as 7:i32:5 and 8:f32:2.5, with spaces between them. A float may be given as its bits, after 0x.
func ParseSpecializations(list string) (all []Specialization, err error) {
	for item := range strings.FieldsSeq(list) {
		parts := strings.Split(item, ":")
		id, err := strconv.ParseUint(parts[0], 10, 32)
		if err != nil || len(parts) != 3 {
			return nil, fmt.Errorf("%q is not ID:TYPE:VALUE", item)
		}
		at := slices.IndexFunc(specializedTypes[:], func(known specializedType) bool { return known.name == parts[1] })
		if at < 0 {
			return nil, fmt.Errorf("%q is not one of the types i1, i8, i16, i32, i64, f16, f32 and f64", parts[1])
		}
		bits, ok := specializedTypes[at].parse(parts[2])
		if !ok {
			return nil, fmt.Errorf("%q is no %s", parts[2], parts[1])
		}
		all = append(all, Specialization{uint32(id), specializedTypes[at].bytes, bits})
	}
	return all, nil
}

func (s specializedType) parse(text string) (bits uint64, ok bool) {
	width := 8 * int(s.bytes)
	if s.t == ir.I1 {
		width = 1
	}
	var err error
	switch digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); {
	case isHex:
		bits, err = strconv.ParseUint(digits, 16, width)
	case s.name[0] == 'f':
		var value float64
		value, err = strconv.ParseFloat(text, max(width, 32))
		bits, _ = ir.FormatOf(s.t).Encode(value)
	case strings.HasPrefix(text, "-"):
		var value int64
		value, err = strconv.ParseInt(text, 10, width)
		bits = uint64(value) & (math.MaxUint64 >> (64 - width))
	default:
		bits, err = strconv.ParseUint(text, 10, width)
	}
	return bits, err == nil
}

func (r *reader) bytesOf(t ir.Type) uint32 { return (r.Bits(t) + 7) / 8 }

// specialize is the value of the specialization constant at hand, or zero if it stays open.
func (s *skeleton) specialize(preset ir.Value) ir.Value {
	operands, ok := s.decorationOf(s.in.Result, spirv.DecorationSpecId)
	if !ok {
		return preset
	}
	t := s.Const(preset).Type
	given, ok := s.given[uint32(operands[0])]
	switch {
	case !ok && s.options.Relinks:
		return 0
	case !ok:
		return preset
	case given.Bytes != s.bytesOf(t):
		s.refuse("the specialization constant %d has %d bytes, and --spec-const gives it %d", given.ID, s.bytesOf(t), given.Bytes)
	}
	s.specialized = append(s.specialized, given.ID)
	if t == ir.I1 {
		return s.Bool(given.Bits != 0)
	}
	return s.withBits(t, given.Bits)
}

// CheckSpecializations refuses a value that no constant of the inputs has taken.
func CheckSpecializations(options *Options, inputs ...*Input) {
	taken := map[uint32]bool{}
	for _, input := range inputs {
		for _, id := range input.specialized {
			taken[id] = true
		}
	}
	for _, given := range options.Specializations {
		if !taken[given.ID] {
			diag.New(diag.Unsupported, 0, "there is no specialization constant with the id %d", given.ID).WithHint("--spec-const-info lists them").Raise()
		}
	}
}

// SpecializationReport lists a module's specialization constants. Runtimes parse its very words.
func SpecializationReport(x *ir.Interner, input []byte) string {
	s := newSkeleton(x, input, ir.Origin{}, &Options{})
	s.readPreamble()
	var lines []string
	s.outside(func() {
		switch s.in.Op {
		case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat:
			s.declaration()
		case spirv.OpSpecConstant, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
			t := s.Const(s.scalar(s.typ(s.in.Type))).Type
			name := fmt.Sprintf("i%d", s.Bits(t))
			if s.Kind(t) == ir.KindFloat {
				name = "f" + name[1:]
			}
			if id, ok := s.decorationOf(s.in.Result, spirv.DecorationSpecId); ok {
				lines = append(lines, fmt.Sprintf("Spec const id = %d, size in bytes = %d, type = %s\n", id[0], s.bytesOf(t), name))
			}
		}
	})
	return fmt.Sprintf("Number of scalar specialization constants in the module = %d\n%s", len(lines), strings.Join(lines, ""))
}
