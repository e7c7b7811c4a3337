package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (c *call) printf() ir.Value {
	if c.T.FromHLSL() {
		return c.debugPrintf()
	}

	for i := range c.args {
		if info := c.Info(c.argType(i)); info.Kind != ir.KindPointer && (info.Traits&^(ir.HasLongVector|ir.HasHalf) != 0 || info.IsAggregate()) {
			return 0
		}
	}
	return c.Printf(c.args, target.Constant)
}

// Printf writes the instruction. It wants the format and the strings for %s in one address space, and gets copies there.
func (l Lowerer) Printf(args []ir.Value, space uint32) ir.Value {
	args = slices.Clone(args)
	format, known := l.CString(l.Underlying(args[0]))
	specifiers, relaxed := "s"+SpecifiersOf(format), l.T.IsVulkan() || l.T.Allows(spirv.EXT_relaxed_printf_string_address_space)
	for i, arg := range args {
		if !l.IsPointer(l.TypeOf(arg)) {
			continue
		}
		isString := i < len(specifiers) && specifiers[i] == 's'
		if isString || !known {
			switch text := l.textIn(space, arg, !relaxed, textDepth); {
			case text != 0:
				arg = text
			case isString && i > 0 && !relaxed:
				l.Warn(diag.New(diag.Unsupported, l.Pos, "argument %d of printf is no literal string, which OpenCL needs for %%s", i+1).
					WithHint("pass --spirv-ext=+%v if the driver has that", spirv.EXT_relaxed_printf_string_address_space))
			}
		}
		args[i] = l.View(l.withoutUSM(arg), ir.I8)
	}
	return l.Do(spirv.CLPrintf, ir.I32, args...)
}

// SpecifiersOf has the last letter of each conversion that takes an argument.
func SpecifiersOf(format string) string {
	var letters []byte
	for {
		_, rest, _ := strings.Cut(format, "%")
		end := strings.IndexAny(rest, "%diouxXfFeEgGaAcsp")
		if end < 0 {
			return string(letters)
		}
		if rest[end] != '%' {
			letters = append(letters, rest[end])
		}
		format = rest[end+1:]
	}
}

// textDepth is how many choices and offsets may lie between a string and printf.
const textDepth = 6

// textIn is a pointer to the same text in that address space, or zero if there is none.
func (l Lowerer) textIn(space uint32, pointer ir.Value, copies bool, depth int) ir.Value {
	pointer = l.Underlying(pointer)
	if l.Space(l.TypeOf(pointer)) == space {
		return pointer
	}
	if g := l.GlobalOf(pointer); g != nil && copies && g.Constant && g.Init != 0 && l.Const(g.Init).Holds&^ir.HoldsUndef == 0 {
		copied := l.NewGlobal("", space)
		copied.Type, copied.Init, copied.Constant, copied.Linkage, copied.Pos = g.Type, g.Init, true, ir.Private, g.Pos
		return copied.Value
	}
	if !pointer.IsLocal() || depth == 0 {
		return 0
	}
	in, args := l.F.Insts[pointer], l.F.Operands(pointer)
	switch in.Op {
	case ir.GEP:
		if base := l.textIn(space, args[0], copies, depth-1); base != 0 {
			return l.Index(in.Elem(), base, args[1:]...)
		}
	case ir.Select:
		if yes, no := l.textIn(space, args[1], copies, depth-1), l.textIn(space, args[2], copies, depth-1); yes != 0 && no != 0 {
			return l.Select(args[0], yes, no)
		}
	case ir.Phi:
		return l.chosenText(space, pointer, copies)
	}
	return 0
}

// chosenText is textIn for a phi of whole strings, which their addresses tell apart.
func (l Lowerer) chosenText(space uint32, phi ir.Value, copies bool) (text ir.Value) {
	for incoming := range slices.Chunk(l.F.Operands(phi), 2) {
		original := l.Underlying(incoming[0])
		copied := l.textIn(space, original, copies, 0)
		switch {
		case copied == 0 || l.GlobalOf(original) == nil:
			return 0
		case text == 0:
			text = copied
		default:
			text = l.Select(l.Compare(ir.EQ, phi, l.Cast(ir.AddrSpaceCast, original, l.Pointer(l.Space(l.TypeOf(phi))))), copied, text)
		}
	}
	return text
}
