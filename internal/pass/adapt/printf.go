package adapt

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// vprintf finds its arguments in a buffer, each at its natural alignment. It returns their number.
func (c *call) vprintf() ir.Value {
	offset, count := uint64(0), uint32(0)
	status := c.print(c.args[0], func(t ir.Type) ir.Value {
		size := c.StoreSize(t)
		at := ir.AlignUp(offset, size)
		offset, count = at+size, count+1
		return c.Load(t, c.Offset(c.args[1], at), ir.Access{Align: ir.AlignOf(size)})
	})
	return c.Select(c.Test(ir.EQ, status, 0), c.Word(count), status)
}

// HIP's printf is a chain of calls, each of which adds to a message. The last says so.

// message prints the format and the arguments if the message ends here. Else it gives a value that stands for them.
func (c *call) message(parts []ir.Value, isLast ir.Value) ir.Value {
	if c.IsZero(isLast) {
		if c.messages == nil {
			c.messages = map[ir.Value][]ir.Value{}
		}
		open := c.Emit(ir.Inst{Op: ir.Freeze, Type: c.result}, c.Zero(c.result))
		c.messages[open] = parts
		return open
	}
	if !isLast.IsConst() || len(parts) == 0 {
		return 0
	}
	args := parts[1:]
	return c.Fit(c.print(parts[0], func(t ir.Type) ir.Value {
		if len(args) == 0 {
			diag.Fail(c.Pos, "the format of this printf takes more arguments than it has")
		}
		x := args[0]
		args = args[1:]
		if c.IsPointer(t) && c.IsPointer(c.TypeOf(x)) {
			return x
		}
		return c.FromBits(c.Fit(c.ToBits(x), c.IntLike(t)), t)
	}), c.result)
}

func (c *call) appendToMessage(more []ir.Value) ir.Value {
	parts, known := c.messages[c.args[0]]
	if !known {
		diag.Refuse(c.Pos, "%s has no form in SPIR-V, unless its message can be followed from __ockl_printf_begin", c.name)
	}
	c.Spend(uint64(len(parts) / 4))
	return c.message(slices.Concat(parts, more), c.args[len(c.args)-1])
}

// print calls OpenCL's printf for a format of C's. next gives each argument, in the type that C passes it as.
func (c *call) print(format ir.Value, next func(t ir.Type) ir.Value) ir.Value {
	rest, known := c.CString(c.Underlying(format))
	if !known {
		diag.Refuse(c.Pos, "%s has no form in SPIR-V with a format that is no constant string", c.name)
	}
	var text []byte
	args := []ir.Value{0}
	for rest != "" {
		plain, after, converts := strings.Cut(rest, "%")
		text, rest = append(text, plain...), after
		if converts {
			spelled, t, length := c.conversionOf(after)
			text, rest = append(text, spelled...), after[length:]
			if t != 0 {
				args = append(args, next(t))
			}
		}
	}
	g := c.NewGlobal("", constantSpace)
	g.Init, g.Constant, g.Linkage = c.Bytes(append(text, 0)), true, ir.Private
	g.Type, args[0], c.Globals = c.Const(g.Init).Type, g.Value, append(c.Globals, g)
	return c.Call(c.printf(), args...)
}

func (a *adapter) printf() *ir.Func {
	t := a.FuncType(ir.I32, []ir.Type{a.Pointer(constantSpace)}, true)
	return a.Declare(printfName, t, func(*ir.Func) {})
}

const printfName = "__spirv_ocl_printf"

// conversionOf reads one from the text after a percent sign. It gives OpenCL's spelling, the argument's type, and the length read.
func (c *call) conversionOf(text string) (spelled string, t ir.Type, length int) {
	sized := strings.TrimLeft(text, "-+ #.0123456789")
	rest := strings.TrimLeft(sized, "hljzt")
	options, size, letter := text[:len(text)-len(sized)], sized[:len(sized)-len(rest)], rest[:min(1, len(rest))]
	length = len(text) - len(rest) + len(letter)
	switch letter {
	case "%":
		return "%%", 0, length
	case "d", "i", "o", "u", "x", "X":
		t = ir.I32
		if size == "ll" || size == "j" || size != "" && size[0] != 'h' && c.SizeType() == ir.I64 {
			t, size = ir.I64, "l"
		} else if !strings.HasPrefix(size, "h") {
			size = ""
		}
	case "f", "F", "e", "E", "g", "G", "a", "A":
		t, size = ir.Double, ""
	case "c":
		t, size = ir.I32, ""
	case "s", "p":
		t, size = ir.Ptr, ""
	default:
		diag.Refuse(c.Pos, "OpenCL's printf has no conversion %q", "%"+text[:length])
	}
	return "%" + options + size + letter, t, length
}
