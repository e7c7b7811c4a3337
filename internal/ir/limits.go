package ir

import "github.com/llspv/llspv/internal/base/diag"

// The limits on input; docs/limits.md lists them for users.
const (
	MaxInput       = 1 << 30
	MaxDepth       = 255 // of types, constants and metadata written inside one another
	MaxIntBits     = 1 << 14
	MaxLanes       = 1 << 12
	MaxTypeSize    = 1 << 48
	MaxAlign       = 1 << 31
	MaxExpansion   = 1 << 20 // elements of one aggregate that must be handled one by one
	MaxStringAttrs = 1 << 10

	// A module may grow to baseBudget instructions and elements, plus two for each byte of input.
	baseBudget = 4_000_000
)

// Charge counts instructions, operands or elements against the module's budget.
// It is also where long work notices that the caller has given up.
func (m *Module) Charge(pos diag.Pos, count uint64) {
	if count > m.budget || m.spent.Add(count) > m.budget {
		diag.New(diag.OverLimit, pos, "inlining and expansion grow the module past the limit of %d instructions", m.budget).Raise()
	}
	m.Poll()
}

// Poll raises an error if the compile was cancelled.
func (m *Module) Poll() {
	if m.Done == nil {
		return
	}
	select {
	case <-m.Done:
		diag.New(diag.Cancelled, 0, "the compile was cancelled").Raise()
	default:
	}
}
