package bitcode

import (
	"github.com/llspv/llspv/internal/ir"
)

// bodyWriter is what one goroutine writes bodies with. They lie one after another in its sink.
type bodyWriter struct {
	sink
	surveyor surveyor
	*tables

	f *ir.Func
	// localIDs are by Value, and blockIDs by Block.
	localIDs, blockIDs []uint32
	// described has the number as metadata of each local that a debug record names.
	described []uint32
	// next is the number that the next value gets.
	next      uint32
	siteAttrs []uint64
	ops       []uint64
}

func (w *bodyWriter) body(t *tables, f *ir.Func, siteAttrs []uint64) {
	w.tables, w.f, w.siteAttrs = t, f, siteAttrs
	start := w.begin(blockFunction, blockWidth)
	w.record(funcDeclareBlocks, uint64(len(f.Order)))
	hasNames, hasAttachments, hasDebugCalls := w.numberLocals()
	if hasDebugCalls {
		w.block(blockMetadata, w.describedLocals)
	}
	w.next = uint32(len(t.values) + len(f.Params))
	var last ir.LocID
	for v, in := range f.All {
		if in.Op == ir.Converge {
			w.record(funcBundle, w.typed(append(w.ops[:0], 0), f.Args(in)[0])...)
			continue
		}
		var code uint64
		code, w.ops = w.instruction(v, in, w.ops[:0])
		w.record(code, w.ops...)
		if in.Type != ir.Void {
			w.next++
		}
		if in.Loc == 0 {
			continue
		}
		if loc := f.Loc(in.Loc); loc == f.Loc(last) {
			w.record(funcLocationAgain)
		} else {
			w.record(funcLocation, uint64(loc.Line), uint64(loc.Column), w.metaID(loc.Scope), w.metaID(loc.InlinedAt), 0)
		}
		last = in.Loc
	}
	if hasNames {
		w.block(blockSymbols, w.symbols)
	}
	if hasAttachments {
		w.block(blockAttachments, w.attachments)
	}
	w.end(start)
}

func (w *bodyWriter) numberLocals() (hasNames, hasAttachments, hasDebugCalls bool) {
	f, next := w.f, uint32(len(w.values))
	w.localIDs, w.blockIDs = ir.Zeroed(w.localIDs, len(f.Insts)), ir.Zeroed(w.blockIDs, len(f.Blocks))
	hasAttachments = len(f.Attached) > 0
	number := func(v ir.Value) {
		w.localIDs[v], hasNames = next, hasNames || f.NameOf(v) != ""
		next++
	}
	for _, v := range f.Params {
		number(v)
	}
	for i, b := range f.Order {
		w.blockIDs[b], hasNames = uint32(i), hasNames || f.Blocks[b].Name != ""
		for _, v := range f.Blocks[b].Insts {
			if in := &f.Insts[v]; in.Type != ir.Void {
				number(v)
			} else {
				hasDebugCalls = hasDebugCalls || w.describedBy(in) != 0
			}
			hasAttachments = hasAttachments || f.Attachments(v) != nil
		}
	}
	return hasNames, hasAttachments, hasDebugCalls
}

// describedBy is the local that a call takes as metadata, or zero.
func (w *bodyWriter) describedBy(in *ir.Inst) ir.Value {
	if args := w.f.Args(in); in.Op == ir.Call && len(args) > 2 && args[2].IsMeta() && args[1].IsLocal() {
		return args[1]
	}
	return 0
}

func (w *bodyWriter) describedLocals() {
	w.described = ir.Zeroed(w.described, len(w.f.Insts))
	count := uint32(w.metadataCount())
	for _, in := range w.f.All {
		if v := w.describedBy(in); v != 0 && in.Type == ir.Void && w.described[v] == 0 {
			w.record(metaValue, w.typeID(w.f.Insts[v].Type), uint64(w.localIDs[v]))
			w.described[v] = count
			count++
		}
	}
}

func (w *bodyWriter) symbols() {
	w.defineBytes(1)
	f := w.f
	local := func(v ir.Value) {
		if name := f.NameOf(v); name != "" && f.Insts[v].Type != ir.Void {
			w.bytes(symbolValue, name, uint64(w.localIDs[v]))
		}
	}
	for _, v := range f.Params {
		local(v)
	}
	for i, b := range f.Order {
		if name := f.Blocks[b].Name; name != "" {
			w.bytes(symbolBlock, name, uint64(i))
		}
		for _, v := range f.Blocks[b].Insts {
			local(v)
		}
	}
}

func (w *bodyWriter) attachments() {
	const attachment = 11
	if ops := w.appendAttachments(w.ops[:0], w.f.Attached); len(ops) > 0 {
		w.record(attachment, ops...)
	}
	index := uint64(0)
	for v, in := range w.f.All {
		if in.Op == ir.Converge {
			continue
		}
		if ops := w.appendAttachments(append(w.ops[:0], index), w.f.Attachments(v)); len(ops) > 1 {
			w.record(attachment, ops...)
		}
		index++
	}
}
