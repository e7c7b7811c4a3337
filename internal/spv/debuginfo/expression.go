package debuginfo

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

type expressionForm uint32

const (
	asWritten    expressionForm = iota
	dereferenced                // what it gives is an address, and the value is wanted
	fragmentOnly                // the value is lost: only the part of the variable is said
)

type expressionKey struct {
	node ir.Meta
	form expressionForm
}

type expression struct {
	id   spirv.ID
	lost bool
}

// operations are the DWARF operations that SPIR-V has, by its number for them.
var operations = [...]operation{{ir.DWDeref, 0}, {ir.DWPlus, 0}, {ir.DWMinus, 0}, {ir.DWPlusUConst, 1}, {ir.DWBitPiece, 2},
	{ir.DWSwap, 0}, {ir.DWXDeref, 0}, {ir.DWStackValue, 0}, {ir.DWConstU, 1}, {ir.DWFragment, 2}}

type operation struct {
	dwarf    uint64
	operands int
}

func (w *Writer) expression(key expressionKey) expression {
	slot := &w.recent[(uint32(key.node)*3+uint32(key.form))%uint32(len(w.recent))]
	if slot.key == key && slot.id != 0 {
		return slot.expression
	}
	e, known := w.expressions[key]
	if !known {
		if w.expressions == nil {
			w.expressions = map[expressionKey]expression{}
		}
		e = w.makeExpression(key)
		w.expressions[key] = e
	}
	slot.key, slot.expression = key, e
	return e
}

func (w *Writer) makeExpression(key expressionKey) (e expression) {
	n := w.m.Node(key.node)
	var steps, fragment []uint64
	if n.Kind == ir.DIExpression {
		steps, fragment = cutFragment(n.Ops)
	}
	// A list of one value is that value, and it is on the stack already.
	if len(steps) >= 2 && steps[0] == ir.DWArg && steps[1] == 0 {
		steps = steps[2:]
	}
	w.operands = w.operands[:0]
	e.lost = key.form == fragmentOnly || n.Kind != ir.DIExpression || len(steps) > maxList || !w.addOperations(steps)
	if !e.lost && key.form == dereferenced && (len(steps) == 0 || steps[len(steps)-1] != ir.DWXDeref) {
		w.addOperations([]uint64{ir.DWDeref})
	}
	if e.lost {
		w.operands = w.operands[:0]
	}
	if !w.addOperations(fragment) {
		e.lost, w.operands = true, w.operands[:0]
	}
	e.id = w.intern(spirv.DebugExpression, w.operands...)
	return e
}

// cutFragment separates the operation that says which bits of the variable are meant. It comes last.
func cutFragment(ops []uint64) (steps, fragment []uint64) {
	at := 0
	for at < len(ops) && ops[at] != ir.DWFragment {
		code := operationCode(ops[at])
		if code < 0 {
			// How many operands follow is not known, so go by the end.
			at = max(at, len(ops)-3)
			break
		}
		at += 1 + operations[code].operands
	}
	if at != len(ops)-3 || ops[at] != ir.DWFragment {
		return ops, nil
	}
	return ops[:at], ops[at:]
}

func operationCode(dwarf uint64) int {
	return slices.IndexFunc(operations[:], func(o operation) bool { return o.dwarf == dwarf })
}

// addOperations appends DebugOperations to w.operands, and reports whether SPIR-V has them all.
func (w *Writer) addOperations(ops []uint64) bool {
	for len(ops) > 0 {
		code := operationCode(ops[0])
		if code < 0 || len(ops) <= operations[code].operands {
			return false
		}
		words := append(make([]spirv.Word, 0, 5), w.number(uint64(code)))
		for _, n := range ops[1 : 1+operations[code].operands] {
			switch {
			case n > math.MaxUint32:
				return false
			case w.isOpenCL():
				words = spirv.AppendLiteral(words, uint32(n))
			default:
				words = append(words, w.constant(uint32(n)))
			}
		}
		w.operands = append(w.operands, w.intern(spirv.DebugOperation, words...))
		ops = ops[1+operations[code].operands:]
	}
	return true
}
