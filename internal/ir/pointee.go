package ir

// Pointee is what a pointer type points to.
func (m *Module) Pointee(pointer Type) Type {
	if t := m.Info(pointer).Elem; t != 0 {
		return t
	}
	return I8
}

// Stride is the number of bytes that a GEP steps by, if it says nothing else of what lies there; or else zero.
func (m *Module) Stride(gep *Inst, args []Value) uint64 {
	if len(args) != 2 {
		return 0
	}
	if gep.Elem() == I8 {
		return 1
	}
	if info := m.Info(gep.Elem()); info.Kind == KindArray && info.Elem == I8 {
		return info.Len
	}
	return 0
}
