package debuginfo

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Reader turns debug instructions back into nodes. Producers disagree on their operands, and one that LLVM's verifier
// rejects costs all of a module's debug information, so whatever is not as it should be counts as absent.
type Reader struct {
	x        *ir.Interner
	code     *spirv.Decoded
	constant func(spirv.ID) ir.Value
	// lifted is indexed by spirv.Number. It is nil if the module has no debug instructions.
	lifted []lifted
	// files has the DIFile of each path, and fileIDs that of each OpString and DebugSource.
	files   map[string]ir.Meta
	fileIDs map[spirv.ID]ir.Meta
	units   []ir.Meta
	// subprograms has, by function, the DebugFunction that names it. described has those that a function has taken.
	subprograms map[spirv.ID]ir.Meta
	described   map[ir.Meta]bool
	// lists has what is added to the tuples in nodes' fields, in the order of listed.
	lists  map[listKey][]ir.Meta
	listed []listKey
	// unfinished has the composites and templates, whose parts can name them.
	unfinished         []spirv.ID
	arguments          map[argumentKey]bool
	dwarf, pointerBits uint64
	depth              int
	empty              ir.Meta
}

// lifted is what a debug instruction has become.
type lifted struct {
	node ir.Meta
	// function is the subprogram that a scope or a variable lies in, or that a call was inlined into in the end.
	function ir.Meta
	met      bool
}

type listKey struct {
	node  ir.Meta
	field ir.Field
}

type argumentKey struct {
	function ir.Meta
	number   uint64
}

// Read lifts the debug instructions with those results. address is as wide as a pointer, and constant
// gives the value of an id that is one, or else zero.
func Read(x *ir.Interner, code *spirv.Decoded, results []spirv.ID, address ir.Type, constant func(spirv.ID) ir.Value) *Reader {
	r := &Reader{x: x, code: code, constant: constant, pointerBits: uint64(x.Bits(address))}
	if len(results) == 0 && !slices.ContainsFunc(code.Functions, func(f spirv.Function) bool { return f.Line != 0 }) {
		return r
	}
	r.lifted, r.files, r.fileIDs = make([]lifted, code.Count()), map[string]ir.Meta{}, map[spirv.ID]ir.Meta{}
	r.subprograms, r.described = map[spirv.ID]ir.Meta{}, map[ir.Meta]bool{}
	r.lists, r.arguments, r.empty = map[listKey][]ir.Meta{}, map[argumentKey]bool{}, x.NewNode(ir.DIExpression, false, nil)
	for _, id := range results {
		if r.operandsOf(id).is(spirv.DebugCompilationUnit) {
			r.node(id)
		}
	}
	for _, id := range results {
		x.Poll()
		r.node(id)
	}
	for i := 0; i < len(r.unfinished); i++ {
		r.finishParts(r.unfinished[i])
	}
	return r
}

// Describe gives a function its subprogram, and returns it. In a module that has only lines, it makes one.
func (r *Reader) Describe(f *ir.Func, span *spirv.Function) ir.Meta {
	if r.lifted == nil {
		return 0
	}
	subprogram := r.subprograms[r.code.At(span.Start).Result]
	for in, labels := r.code.At(span.Start), 0; subprogram == 0 && in.End < span.End && labels < 2; in = r.code.At(in.End) {
		if o := (instruction{r, in}); o.is(spirv.DebugFunctionDefinition) {
			subprogram = r.definition(o.id(0))
		} else if in.Op == spirv.OpLabel {
			labels++
		}
	}
	if line := r.code.At(span.Line).Args; subprogram == 0 && span.Line != 0 && len(line) == 3 {
		file := r.file(line[0])
		subprogram = r.make(ir.DISubprogram, true, ref(ir.FieldName, r.x.MetaString(f.Name)), ref(ir.FieldScope, file), ref(ir.FieldFile, file),
			field{ir.FieldLine, uint64(line[1])}, ref(ir.FieldType, r.noSignature()), field{ir.FieldSPFlags, ir.SPDefinition}, ref(ir.FieldUnit, r.anyUnit(file)))
	}
	if subprogram == 0 || r.described[subprogram] {
		return 0
	}
	r.described[subprogram] = true
	f.Attached = append(f.Attached, ir.Attachment{Kind: "dbg", Node: subprogram})
	return subprogram
}

// Finish completes the nodes and lists the units, when all functions have been described.
func (r *Reader) Finish() {
	if len(r.units) == 0 {
		return
	}
	for _, span := range r.code.Between {
		for in := r.code.At(span.Start); in.Start < span.End && in.End != 0; in = r.code.At(in.End) {
			if in.Op == spirv.OpString {
				r.noteFile(in.Result)
			}
		}
	}
	for _, key := range r.listed {
		r.set(key.node, ref(key.field, r.x.NewTuple(r.lists[key]...)))
	}
	const warning, largest = 2, 7
	flag := func(behavior uint32, name string, value uint64) ir.Meta {
		return r.x.NewTuple(ir.MetaOf(r.x.Word(behavior)), r.x.MetaString(name), ir.MetaOf(r.x.Word(uint32(value))))
	}
	r.x.Named = append(r.x.Named, ir.NamedMeta{Name: "llvm.dbg.cu", Nodes: r.units},
		ir.NamedMeta{Name: "llvm.module.flags", Nodes: []ir.Meta{flag(largest, "Dwarf Version", min(max(r.dwarf, 2), 5)), flag(warning, "Debug Info Version", 3)}})
}

// field is one of a node that is being made.
type field struct {
	name  ir.Field
	value uint64
}

func ref(name ir.Field, value ir.Meta) field { return field{name, uint64(value)} }

func appendFields(ops []uint64, fields []field) []uint64 {
	for _, f := range fields {
		ops = ir.AppendField(ops, f.name, f.value)
	}
	return ops
}

func (r *Reader) make(kind ir.NodeKind, distinct bool, fields ...field) ir.Meta {
	var few [16]uint64
	return r.x.NewNode(kind, distinct, appendFields(few[:0], fields))
}

// set gives a node a field that it lacks.
func (r *Reader) set(node ir.Meta, f field) {
	if n := r.x.Node(node); n.Int(f.name) == 0 {
		*n = r.x.MakeNode(n.Kind, n.Distinct, appendFields(slices.Clip(n.Ops), []field{f}))
	}
}

// list adds to the tuple in a node's field.
func (r *Reader) list(node ir.Meta, name ir.Field, element ir.Meta) {
	key := listKey{node, name}
	if r.lists[key] == nil {
		r.listed = append(r.listed, key)
	}
	r.lists[key] = append(r.lists[key], element)
}

// instruction reads operands that may be missing, or of the wrong kind.
type instruction struct {
	r *Reader
	spirv.Inst
}

func (r *Reader) operandsOf(id spirv.ID) instruction { return instruction{r, r.code.Def(id)} }

func (o instruction) is(op spirv.Op) bool {
	return o.Op.Set().IsDebugInfo() && o.Op.In(spirv.ShaderDebugInfo) == op
}
func (o instruction) isOpenCL() bool { return o.Op.Set() == spirv.OpenCLDebugInfo }

func (o instruction) id(i int) spirv.ID {
	if i < len(o.Args) {
		return o.Args[i]
	}
	return 0
}

func (o instruction) from(i int) []spirv.ID { return o.Args[min(i, len(o.Args)):] }

// size is an operand that is a constant in both sets.
func (o instruction) size(i int) uint64 {
	n, _ := o.r.x.Unsigned(o.r.constant(o.id(i)))
	return n
}

// number is an operand that one set has as a literal and the other as a constant.
func (o instruction) number(i int) uint64 {
	if n, ok := o.r.x.Unsigned(o.r.constant(o.id(i))); ok && !o.isOpenCL() {
		return min(n, math.MaxUint32)
	}
	return uint64(o.id(i)) // llvm-spirv writes some literals in the non-semantic set too
}

func (r *Reader) textOf(id spirv.ID) string {
	def := r.code.Def(id)
	if def.Op != spirv.OpString {
		return ""
	}
	r.x.Charge(r.x.Pos, uint64(len(def.Args))/4)
	text, _ := spirv.Text(def.Args)
	return text
}

func (o instruction) text(name ir.Field, i int) field {
	if text := o.r.textOf(o.id(i)); text != "" {
		return ref(name, o.r.x.MetaString(text))
	}
	return field{}
}

// place is the file and the line that start at an operand.
func (o instruction) place(i int) (file, line field) {
	return ref(ir.FieldFile, o.r.file(o.id(i))), field{ir.FieldLine, o.number(i + 1)}
}

// flags are LLVM's for one of its fields.
func (o instruction) flags(name ir.Field, i int) field {
	ours, f := o.number(i), field{name: name}
	if i >= len(o.Args) {
		return f
	}
	for _, pair := range [...][2]uint64{{flagLValueReference, flagRValueReference}, {flagPassByValue, flagPassByReference}} {
		if ours&pair[0] != 0 {
			ours &^= pair[1]
		}
	}
	for _, form := range &flagForms {
		if form.field == name && ours&form.ours != 0 {
			f.value |= form.llvm
		}
	}
	return f
}

// file is the DIFile for a DebugSource or for the OpString of a path.
func (r *Reader) file(id spirv.ID) ir.Meta {
	if r.fileIDs[id] == 0 {
		name := id
		if source := r.operandsOf(id); source.is(spirv.DebugSource) {
			name = source.id(0)
		}
		path := cmp.Or(r.textOf(name), "unknown")
		if r.files[path] == 0 {
			cut := strings.LastIndexAny(path[:len(path)-1], `/\`)
			directory := field{}
			if cut > 0 {
				directory = ref(ir.FieldDirectory, r.x.MetaString(path[:cut]))
			} else {
				cut = -1
			}
			r.files[path] = r.make(ir.DIFile, false, ref(ir.FieldFilename, r.x.MetaString(path[cut+1:])), directory)
		}
		r.fileIDs[id] = r.files[path]
	}
	return r.fileIDs[id]
}

// noteFile lets the OpLines in bodies find the file that an OpString names, if a node names it too.
func (r *Reader) noteFile(id spirv.ID) {
	if file := r.files[r.textOf(id)]; file != 0 {
		r.fileIDs[id] = file
	}
}

// node is what an id has become, or zero. What names an instruction that is being lifted gets zero, so there are no cycles.
func (r *Reader) node(id spirv.ID) ir.Meta { return r.lift(id).node }

func (r *Reader) lift(id spirv.ID) lifted {
	slot := &r.lifted[r.code.NumberOf(id)]
	if o := r.operandsOf(id); !slot.met && r.depth < ir.MaxDepth && o.Op.Set().IsDebugInfo() {
		slot.met = true
		r.depth++
		r.x.Pos = r.code.Pos(o.Start)
		slot.node, slot.function = r.liftScope(o)
		r.depth--
	}
	return *slot
}

// ofKind is an id's node if it is of that kind, or else zero.
func (r *Reader) ofKind(id spirv.ID, kind ir.NodeKind) ir.Meta {
	if node := r.node(id); r.x.Node(node).Kind == kind {
		return node
	}
	return 0
}
