package spirv

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
)

// Draft is a declaration, or a Chunk, under construction.
type Draft struct {
	Key                Key
	code, names, notes stream
	// lastNotes is where the decorations of the id that was decorated last start.
	lastNotes int
}

// MaxDecorations limits those of one id, each of which is compared with those before it.
const MaxDecorations = 1024

// repeats reports whether an id has such a decoration already. An id gets its decorations one after another.
func (d *Draft) repeats(note []Word) bool {
	if d.lastNotes < len(d.notes) && d.notes[d.lastNotes+1] != note[0] {
		d.lastNotes = len(d.notes)
	}
	count := uint64(1)
	key := note[:min(len(note), 2+Decoration(note[1]).distinctBy())]
	for rest := d.notes[d.lastNotes:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		if known := rest[1 : rest[0]>>16]; Op(rest[0]&0xFFFF) != OpMemberDecorate && slices.Equal(known[:min(len(known), len(key))], key) {
			return true
		}
		count++
	}
	diag.Limit(0, "the number of one value's decorations", count, MaxDecorations)
	return false
}

// Writer writes instructions for one goroutine, and notes what the grammar says they need.
type Writer struct {
	*Module
	StripNames bool

	chunker
	plain   Draft // scratch for Declare
	scratch []Word
	demands demands
	sets    [len(setNames)]ID
	ops     [opCacheSize]opEntry
	enums   [enumCacheSize]enumEntry
}

// The caches remember what has been required already, which keeps the grammar off the hot path.
const opCacheSize, enumCacheSize = 128, 64

type opEntry struct {
	op Op // plus one
	// Operands from firstEnum on may hold an enumerant; those before it are one word each.
	firstEnum int32
	operands  []Operand
	// settled, plus one, is a value of the enumerant that needs no more, where that and its parameters end the instruction.
	settled Word
}

type enumEntry struct {
	kind       Kind
	value      Word
	parameters []Operand
}

// NewWriter must not be called while another Writer is at work.
func (m *Module) NewWriter() *Writer {
	w := &Writer{Module: m, demands: demands{env: m.env}}
	m.writers = append(m.writers, w)
	return w
}

// Require declares a capability that the grammar cannot know of, such as that of a width.
func (w *Writer) Require(c Capability, what string) { w.demands.requireCapability(c, what) }

// RequireExtension declares an extension that adds no token.
func (w *Writer) RequireExtension(e Extension, what string) {
	w.demands.requireVersion(&Needs{Since: Never, Extensions: []Extension{e}}, what)
}

// RequireVersion raises the module's version for a rule that the grammar cannot know of.
func (w *Writer) RequireVersion(v Version, what string) {
	w.demands.requireVersion(&Needs{Since: v}, what)
}

// RequireValue declares what an enumerant needs that is passed by id, such as a scope.
func (w *Writer) RequireValue(k Kind, value uint32) { w.requireEnum(k, Word(value)) }

// check requires op and the enumerants among its operands after the type and the result.
func (w *Writer) check(op Op, operands []Word) {
	entry := &w.ops[(op^op>>7^op>>11)%opCacheSize]
	if entry.op != op+1 {
		w.requireOp(op, entry)
	}
	if int(entry.firstEnum) < len(operands) && operands[entry.firstEnum]+1 != entry.settled {
		w.requireOperands(entry, operands[entry.firstEnum:])
	}
}

func (w *Writer) requireOp(op Op, entry *opEntry) {
	made := opEntry{op: op + 1, firstEnum: MaxWords}
	if info := op.Info(); info != nil {
		w.demands.require(&info.Needs, info.Name)
		arguments := info.Arguments()
		if at := slices.IndexFunc(arguments, func(o Operand) bool { return o.Kind.IsEnum() }); at >= 0 {
			made.firstEnum, made.operands = int32(at), arguments[at:]
		}
	}
	*entry = made
}

func (w *Writer) requireOperands(entry *opEntry, operands []Word) {
	cursor, enums := Walk(entry.operands), 0
	for at := 0; at < len(operands); at++ {
		kind, value := cursor.Next(), operands[at]
		if value >= rawTag {
			at += int(value & payload)
			value = operands[at]
		}
		if kind.IsEnum() {
			cursor.expect(w.requireEnum(kind, value))
			enums++
		}
	}
	if enums == 1 && operands[0] < localTag && cursor.Next() == 0 {
		entry.settled = operands[0] + 1
	}
}

func (w *Writer) requireEnum(kind Kind, value Word) (parameters []Operand) {
	entry := &w.enums[(Word(kind)*13+value)%enumCacheSize]
	if entry.kind == kind && entry.value == value {
		return entry.parameters
	}
	known := kind.Each(uint32(value), func(e *Enumerant) {
		if kind == KindCapability {
			return
		}
		w.demands.require(&e.Needs, kind.String()+" "+e.Name)
		parameters = append(parameters, e.Parameters...)
	})
	if !known {
		diag.Refuse(0, "%d is no %v that SPIR-V knows", value, kind)
	}
	*entry = enumEntry{kind, value, parameters}
	return parameters
}

// NewID gives out an id that is local to the open chunk.
func (w *Writer) NewID() ID {
	w.locals++
	return localTag | (w.locals - 1)
}

// Emit writes a core instruction that has no result.
func (w *Writer) Emit(op Op, operands ...Word) {
	w.check(op, operands)
	w.room(1 + len(operands))
	w.open.code.addPlain(op, operands)
}

// Label starts a block.
func (w *Writer) Label(id ID) {
	w.room(2)
	w.open.code = append(w.open.code, 2<<16|Word(OpLabel), id)
}

// Result writes an instruction of any set whose result is id.
func (w *Writer) Result(op Op, t, id ID, operands ...Word) {
	w.check(op, operands)
	w.room(longestHead + len(operands))
	w.write(&w.open.code, op, t, id, operands)
}

// Value is Result with a new id.
func (w *Writer) Value(op Op, t ID, operands ...Word) ID {
	id := w.NewID()
	w.Result(op, t, id, operands...)
	return id
}

// ForwardResult is Result for a non-semantic instruction that names an id defined after it.
func (w *Writer) ForwardResult(op Op, t, id ID, operands ...Word) {
	w.check(OpExtInstWithForwardRefsKHR, nil)
	w.Result(op, t, id, operands...)
	start := len(w.open.code) - longestHead - len(operands)
	w.open.code[start] = w.open.code[start]&^0xFFFF | Word(OpExtInstWithForwardRefsKHR)
}

// longestHead is the number of words before the operands of an extended instruction.
const longestHead = 5

func (w *Writer) write(s *stream, op Op, t, id ID, operands []Word) {
	switch {
	case op.Set() != Core:
		set := w.Import(op.Set())
		words := s.extend(OpExtInst, longestHead, operands)
		words[1], words[2], words[3], words[4] = t, id, set, Word(op.Number())
	case t == 0:
		s.extend(op, 2, operands)[1] = id
	default:
		words := s.extend(op, 3, operands)
		words[1], words[2] = t, id
	}
}

// Import is the id of an extended instruction set.
func (w *Writer) Import(set Set) ID {
	if w.sets[set] == 0 {
		if set == OpenCLStd && w.env.IsVulkan() {
			diag.Refuse(0, "this function is OpenCL's, and has no form in a shader")
		}
		if set.IsNonSemantic() {
			w.demands.requireVersion(&Needs{Since: 6, Extensions: []Extension{KHR_non_semantic_info}}, set.String())
		}
		var d Draft
		w.sets[set] = w.DeclareDraft(&d, OpExtInstImport, 0, AppendString(nil, set.String())...)
	}
	return w.sets[set]
}

// Name names an id of the open chunk.
func (w *Writer) Name(id ID, name string) { w.NameIn(&w.open, id, name) }

// Decorate decorates an id of the open chunk.
func (w *Writer) Decorate(id ID, d Decoration, operands ...Word) {
	w.DecorateIn(&w.open, id, d, operands...)
}

// Open is the draft of the open chunk.
func (w *Writer) Open() *Draft { return &w.open }

func (w *Writer) NameIn(draft *Draft, id ID, name string) {
	if name != "" && !w.StripNames {
		draft.names.addName(id, name)
	}
}

// DecorateIn picks the instruction that the decoration's operands call for, and skips one that the id has already.
func (w *Writer) DecorateIn(draft *Draft, id ID, d Decoration, operands ...Word) {
	op := OpDecorate
	if len(operands) > 0 && operands[0] >= localTag && operands[0] < rawTag {
		op = OpDecorateId
	}
	w.scratch = append(append(w.scratch[:0], id, Word(d)), operands...)
	if !draft.repeats(w.scratch) {
		w.check(op, w.scratch)
		draft.notes.addPlain(op, w.scratch)
	}
}

// DecorateMember decorates a member of the struct that draft will declare.
func (w *Writer) DecorateMember(draft *Draft, member int, d Decoration, operands ...Word) {
	w.scratch = append(append(w.scratch[:0], Self, Word(member), Word(d)), operands...)
	w.check(OpMemberDecorate, w.scratch)
	draft.notes.addPlain(OpMemberDecorate, w.scratch)
}

// Declare returns the id of a module-level instruction; t is zero for one without a type.
func (w *Writer) Declare(op Op, t ID, operands ...Word) ID {
	w.plain.code = w.plain.code[:0]
	return w.DeclareDraft(&w.plain, op, t, operands...)
}

// DeclareDraft is Declare for one with the key, names and decorations of d.
func (w *Writer) DeclareDraft(d *Draft, op Op, t ID, operands ...Word) ID {
	w.draft(d, op, t, operands)
	return w.intern(d)
}

// Define makes the declaration of a reserved id.
func (w *Writer) Define(id ID, d *Draft, op Op, t ID, operands ...Word) {
	w.draft(d, op, t, operands)
	w.setDefinition(id, d)
}

func (w *Writer) draft(d *Draft, op Op, t ID, operands []Word) {
	w.check(op, operands)
	continuation, room := continuationOf(op), MaxWords-3
	if continuation == 0 || len(operands) <= room {
		w.write(&d.code, op, t, Self, operands)
		return
	}
	w.check(continuation, nil)
	w.write(&d.code, op, t, Self, operands[:room])
	for part := range slices.Chunk(operands[room:], MaxWords-1) {
		d.code.addPlain(continuation, part)
	}
}

func continuationOf(op Op) Op {
	switch op {
	case OpTypeStruct:
		return OpTypeStructContinuedINTEL
	case OpConstantComposite:
		return OpConstantCompositeContinuedINTEL
	case OpSpecConstantComposite:
		return OpSpecConstantCompositeContinuedINTEL
	}
	return 0
}

// String is the id of an OpString.
func (w *Writer) String(s string) ID {
	w.scratch = AppendString(w.scratch[:0], s)
	return w.Declare(OpString, 0, w.scratch...)
}

// Version is the lowest that has all that was written. No Writer may be at work.
func (m *Module) Version() Version { return m.settled().version }

// Declares reports whether what was written needs a capability. No Writer may be at work.
func (m *Module) Declares(c Capability) bool { return slices.Contains(m.settled().capabilities, c) }

func (m *Module) settled() *demands {
	all := &demands{env: m.env, version: m.env.Version}
	for _, w := range m.writers {
		all.merge(&w.demands)
	}
	all.settle()
	return all
}
