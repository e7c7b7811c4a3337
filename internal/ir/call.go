package ir

import (
	"iter"
	"maps"
)

// Convention is a calling convention, numbered as in bitcode. The readers take any other for C's.
type Convention uint8

const (
	CConvention Convention = 0
	SPIRFunc    Convention = 75
	SPIRKernel  Convention = 76
)

// ConventionNumbered takes the kernels of NVPTX and AMDGPU for SPIR's.
func ConventionNumbered(number uint64) Convention {
	const ptxKernel, amdgpuKernel = 71, 91
	switch number {
	case uint64(SPIRFunc):
		return SPIRFunc
	case uint64(SPIRKernel), ptxKernel, amdgpuKernel:
		return SPIRKernel
	}
	return CConvention
}

func (f *Func) Convention() Convention {
	switch {
	case f.Kernel:
		return SPIRKernel
	case f.SPIRFunc:
		return SPIRFunc
	}
	return CConvention
}

// CallSite is what a call says beside its operands. ParamAttrs may be shorter than the arguments.
type CallSite struct {
	Convention         Convention
	Attrs, ResultAttrs Attrs
	ParamAttrs         []Attrs
}

// SetCallSite describes a call that its callee does not: one through a pointer, or with variadic arguments.
func (f *Func) SetCallSite(call Value, site *CallSite) {
	if f.callSites == nil {
		f.callSites = map[Value]*CallSite{}
	}
	f.callSites[call] = site
}

// CallSites yields those that were set, in no order.
func (f *Func) CallSites() iter.Seq[*CallSite] { return maps.Values(f.callSites) }

// PlainCallee is the function that a Call names, if the call says no more than its Site; or else nil.
func (m *Module) PlainCallee(f *Func, call Value) *Func {
	callee := m.FuncOf(f.Operands(call)[0])
	if callee == nil || f.Insts[call].Elem() != callee.Type || f.callSites[call] != nil {
		return nil
	}
	return callee
}

// Site is what a call of f repeats of it.
func (f *Func) Site() CallSite {
	const effects = ReadOnly | ReadNone | NoUnwind | WillReturn | Convergent
	return CallSite{f.Convention(), Attrs{Flags: f.Attrs.Flags & effects}, f.ResultAttrs, f.ParamAttrs}
}

// CallSiteOf describes a Call. Most repeat what their callee says, and so take no memory.
func (m *Module) CallSiteOf(f *Func, call Value) CallSite {
	if site := f.callSites[call]; site != nil {
		return *site
	}
	callee := m.FuncOf(m.Base(f.Operands(call)[0]))
	switch {
	case callee == nil:
		return CallSite{}
	case f.Insts[call].Elem() != callee.Type:
		return CallSite{Convention: callee.Convention()}
	}
	return callee.Site()
}

// Call calls a function by its declared type.
func (b *Builder) Call(callee *Func, args ...Value) Value {
	var few [8]Value
	return b.Emit(Inst{Op: Call, Type: callee.Result, aux: uint32(callee.Type)}, append(append(few[:0], callee.Value), args...)...)
}
