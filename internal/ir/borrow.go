package ir

import (
	"slices"
	"unsafe"
)

// Empty keeps a spare body's memory, and nothing that it refers to.
func (b *Body) Empty() {
	clear(b.Blocks[:cap(b.Blocks)])
	clear(b.names[:cap(b.names)])
}

// Borrow moves what f has into a worker's buffers, where its body can grow without making garbage.
func (f *Func) Borrow(spare *Body) {
	f.Body = Body{Insts: append(spare.Insts[:0], f.Insts...), Blocks: append(spare.Blocks[:0], f.Blocks...), pool: append(spare.pool[:0], f.pool...),
		names: append(spare.names[:0], f.names...), locs: append(spare.locs[:0], f.locs...), lists: spare.lists[:0]}
	f.lender = spare
}

// Foresee makes room in the borrowed buffers for about so many instructions, and returns for how many it has.
// Near the module's longest body it goes there at once, since each step on the way would leave a buffer behind.
func (f *Func) Foresee(insts, longest int) int {
	if insts > longest/8 && insts < longest && insts+len(f.Insts) > cap(f.Insts) {
		insts = longest + longest/64
	}
	f.Reserve(insts, 2*insts)
	return insts
}

// GiveBack moves f's body to memory of its own, just large enough, if it is still in borrowed buffers.
func (f *Func) GiveBack() {
	if f.lender == nil {
		return
	}
	*f.lender, f.lender = f.Body, nil
	f.Body = Body{Insts: slices.Clone(f.Insts), Blocks: slices.Clone(f.Blocks), pool: slices.Clone(f.pool),
		names: slices.Clone(f.names), locs: slices.Clone(f.locs)}
	count := 0
	for _, b := range f.Order {
		count += len(f.Blocks[b].Insts)
	}
	f.lists = make([]Value, 0, count)
	for _, b := range f.Order {
		f.SetBlock(b, f.Blocks[b].Insts)
	}
}

// Release lets go of f's code, and returns the memory of its instructions for any other use, unless that is borrowed.
// Its parameters stay.
func (f *Func) Release() (free []uint32) {
	kept := Func{Body: Body{Insts: make([]Inst, len(f.Params)+1)}}
	if len(f.names) > 0 {
		kept.names = make([]string, 0, len(f.Params))
	}
	for i, param := range f.Params {
		v := Value(i + 1)
		kept.Insts[v] = f.Insts[param]
		kept.Insts[v].at, kept.Insts[v].count = 0, 0
		kept.SetName(v, f.NameOf(param))
		f.Params[i] = v
	}
	if f.lender != nil {
		*f.lender, f.lender = f.Body, nil
	} else {
		free = unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(f.Insts))), cap(f.Insts)*int(unsafe.Sizeof(Inst{})/4))
	}
	f.Body, f.Order, f.instAttachments, f.callSites = kept.Body, nil, nil, nil
	return free
}
