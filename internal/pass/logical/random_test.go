package logical_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// program is a random shader that moves bytes about, written while it is carried out on a model of memory.
type program struct {
	*ir.Interner
	rng           *rand.Rand
	scalars       []ir.Type
	head, body    strings.Builder
	names, blocks int
	objects       []*object
	// secrets are numbers that the shader reads from a buffer, so that the compiler cannot know them.
	secrets []uint32
	// wild programs access memory with any type at any offset; the others follow the types.
	wild bool
}

// object is a variable or a buffer.
type object struct {
	t        ir.Type
	start    string // a pointer in address space 0
	bytes    []byte
	readOnly bool
	// kind is the runner's name for a buffer, and first its bytes before the run.
	kind  string
	first []byte
}

// pointer is a value of the shader, and where it points in the model.
type pointer struct {
	name   string
	object *object
	offset int
}

const dataLayout = "e-ve-i64:64-n8:16:32:64-G10"

func newProgram(seed uint64) *program {
	m := ir.NewModule(0)
	layout, _ := ir.ParseLayout(dataLayout)
	m.Seal(layout)
	p := &program{Interner: m.NewInterner(), rng: rand.New(rand.NewPCG(seed, 1)), wild: seed%2 == 1,
		scalars: []ir.Type{ir.I32, ir.Float, ir.I32, ir.I64, ir.Double, ir.I16, ir.I8}[:2+seed/2%6]}
	p.emit(`%%secrets = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)`)
	p.addObjects()
	for range 25 {
		p.step()
	}
	p.copyOut()
	return p
}

func (p *program) text() string {
	return fmt.Sprintf("target datalayout = %q\ntarget triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n%s"+
		"define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\nb0:\n%s  ret void\n}\n", dataLayout, &p.head, &p.body)
}

func (p *program) emit(format string, args ...any) { fmt.Fprintf(&p.body, "  "+format+"\n", args...) }

func (p *program) value(format string, args ...any) string {
	p.names++
	p.emit("%%v%d = %s", p.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", p.names)
}

func (p *program) secret(n int) string {
	p.secrets = append(p.secrets, uint32(n))
	return p.value("load i32, ptr addrspace(11) %s", p.value(
		`call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %%secrets, i32 %d)`, len(p.secrets)-1))
}

func pick[T any](p *program, from []T) T { return from[p.rng.IntN(len(from))] }

func (p *program) size(t ir.Type) int { return int(p.StoreSize(t)) }

func (p *program) randomType(depth int) ir.Type {
	switch kind := p.rng.IntN(2 + 2*min(depth, 1)); kind {
	case 0:
		return pick(p, p.scalars)
	case 1:
		return p.Vector(uint64(pick(p, []int{1, 2, 2, 3, 4, 4, 6})), pick(p, p.scalars))
	case 2:
		return p.Array(1+p.rng.Uint64N(3), p.randomType(depth-1))
	}
	return p.Struct(false, p.randomType(depth-1), p.randomType(depth-1), p.randomType(0))
}

// randomBytes never make a NaN or a denormal, wherever a float starts, since a device may change those.
func (p *program) randomBytes(n int) []byte {
	bytes := make([]byte, n)
	for i := range bytes {
		bytes[i] = byte(1 + p.rng.IntN(0x7e))
	}
	return bytes
}

func (p *program) addObjects() {
	add := func(t ir.Type, space int, start string) *object {
		if space != 0 {
			start = p.value("addrspacecast ptr addrspace(%d) %s to ptr", space, start)
		}
		p.objects = append(p.objects, &object{t: t, start: start, bytes: p.randomBytes(int(p.Info(t).Size))})
		return p.objects[len(p.objects)-1]
	}
	buffer := func(kind string, t ir.Type, content string, class, space int) *object {
		handleType := fmt.Sprintf(`target("spirv.VulkanBuffer", %s, %d, %d)`, content, class, 12-space)
		handle := p.value("call %s @llvm.spv.resource.handlefrombinding(i32 0, i32 %d, i32 1, i32 0, ptr null)", handleType, 1+len(p.objects))
		o := add(t, space, p.value("call ptr addrspace(%d) @llvm.spv.resource.getbasepointer(%s %s)", space, handleType, handle))
		o.kind, o.first, o.readOnly = kind, slices.Clone(o.bytes), kind != "storage"
		return o
	}
	var privates []ir.Type
	for range 4 {
		privates = append(privates, p.randomType(2))
	}
	elem, constants := p.randomType(2), p.Struct(false, p.randomType(2), p.randomType(1))
	// The last of these buffers receives the variables' bytes at the end.
	buffer("storage", p.Array(3, elem), "[0 x "+p.TypeName(elem)+"]", 12, 11)
	buffer("uniform", constants, p.TypeName(constants), 2, 12)
	raw := p.Array(2, p.randomType(1))
	buffer("storage", raw, "[0 x i8]", 12, 11)
	total := 0
	for _, t := range privates {
		total += int(p.Info(t).Size) + 8
	}
	buffer("storage", p.Array(uint64(total), ir.I8), "[0 x i8]", 12, 11)

	for i, t := range privates {
		var o *object
		switch name := fmt.Sprint("@g", i); i {
		case 0, 1:
			o = add(t, 0, p.value("alloca %s", p.TypeName(t)))
		case 2:
			fmt.Fprintf(&p.head, "%s = external hidden addrspace(3) global %s\n", name, p.TypeName(t))
			o = add(t, 3, name)
		default:
			o = add(t, 10, name)
			fmt.Fprintf(&p.head, "%s = internal addrspace(10) global %s\n", name, p.constant(t, o.bytes))
		}
		if i < 3 {
			p.emit("store %s, ptr %s", p.constant(t, o.bytes), o.start)
		}
		if p.wild {
			p.fillPadding(o)
		}
	}
}

// leaves visits the scalars of a type.
func (p *program) leaves(t ir.Type, offset int, visit func(t ir.Type, offset int)) {
	info := p.Info(t)
	if info.Count() == 0 {
		visit(t, offset)
	}
	for i := range int(info.Count()) {
		p.leaves(info.Member(uint64(i)), offset+p.memberOffset(t, i), visit)
	}
}

func (p *program) memberOffset(t ir.Type, i int) int {
	if info := p.Info(t); info.Kind == ir.KindStruct {
		return int(info.Offsets[i])
	}
	return i * int(p.Info(p.Info(t).Elem).Size)
}

func (p *program) fillPadding(o *object) {
	covered := make([]bool, len(o.bytes))
	p.leaves(o.t, 0, func(t ir.Type, offset int) { copy(covered[offset:], slices.Repeat([]bool{true}, p.size(t))) })
	for offset, b := range o.bytes {
		if !covered[offset] {
			p.emit("store i8 %d, ptr %s", b, p.value("getelementptr i8, ptr %s, i32 %d", o.start, offset))
		}
	}
}

func (p *program) constant(t ir.Type, bytes []byte) string {
	info := p.Info(t)
	if info.Count() == 0 {
		var word [8]byte
		copy(word[:], bytes[:p.size(t)])
		return p.TypeName(t) + " " + map[ir.Kind]string{ir.KindInt: fmt.Sprint(binary.LittleEndian.Uint64(word[:])),
			ir.KindFloat: fmt.Sprintf("f0x%0*X", 2*p.size(t), binary.LittleEndian.Uint64(word[:]))}[info.Kind]
	}
	var members []string
	for i := range int(info.Count()) {
		members = append(members, p.constant(info.Member(uint64(i)), bytes[p.memberOffset(t, i):]))
	}
	brackets := map[ir.Kind]string{ir.KindArray: "[]", ir.KindStruct: "{}", ir.KindVector: "<>"}[info.Kind]
	return p.TypeName(t) + " " + brackets[:1] + strings.Join(members, ", ") + brackets[1:]
}

// member is a typed GEP to a random member of an object, with some indices kept secret.
func (p *program) member(o *object) (pointer, ir.Type) {
	t, offset, indices := o.t, 0, "i32 0"
	for info := p.Info(t); info.Count() > 0 && p.rng.IntN(5) > 0; info = p.Info(t) {
		i := p.rng.IntN(int(info.Count()))
		index := fmt.Sprint(i)
		if info.Kind != ir.KindStruct && p.rng.IntN(2) == 0 {
			index = p.secret(i)
		}
		t, offset, indices = info.Member(uint64(i)), offset+p.memberOffset(t, i), indices+", i32 "+index
	}
	return pointer{p.value("getelementptr %s, ptr %s, %s", p.TypeName(o.t), o.start, indices), o, offset}, t
}

// anywhere is a pointer with room for t, made by steps of any size.
func (p *program) anywhere(o *object, t ir.Type) pointer {
	offset := p.rng.IntN(len(o.bytes) - p.size(t) + 1)
	if o == p.objects[2] || p.rng.IntN(4) > 0 {
		offset &= -int(p.Info(t).Align)
	}
	name, rest := o.start, offset
	for range p.rng.IntN(3) {
		stride, count := pick(p, []int{1, 2, 4, 4, 8, 12, 16}), p.rng.IntN(5)-1
		name, rest = p.value("getelementptr [%d x i8], ptr %s, i32 %s", stride, name, p.secret(count)), rest-stride*count
	}
	return pointer{p.value("getelementptr i8, ptr %s, i64 %d", name, rest), o, offset}
}

// pointerFor finds a place for a value of type t, if there is one.
func (p *program) pointerFor(t ir.Type, writes bool) (pointer, bool) {
	for range 40 {
		o := pick(p, p.objects)
		if o == p.objects[3] || writes && o.readOnly || len(o.bytes) < p.size(t) {
			continue
		}
		if p.wild {
			return p.anywhere(o, t), true
		}
		body, secrets := p.body.String(), len(p.secrets)
		if found, own := p.member(o); own == t {
			return found, true
		}
		p.body.Reset()
		p.body.WriteString(body)
		p.secrets = p.secrets[:secrets]
	}
	return pointer{}, false
}

// disguised may merge a pointer with another: by a select, by a phi, or in an array of pointers.
func (p *program) disguised(real pointer, t ir.Type) pointer {
	way := p.rng.IntN(8)
	if way > 2 {
		return real
	}
	decoy, ok := p.pointerFor(t, false)
	if !ok {
		return real
	}
	both, which := [2]string{decoy.name, decoy.name}, p.rng.IntN(2)
	both[which] = real.name
	index := p.secret(which)
	second := p.value("trunc i32 %s to i1", index)
	switch way {
	case 0:
		real.name = p.value("select i1 %s, ptr %s, ptr %s", second, both[1], both[0])
	case 1:
		b := p.blocks
		p.blocks += 2
		p.emit("br i1 %s, label %%b%d, label %%b%d\nb%[2]d:\n  br label %%b%[3]d\nb%[3]d:", second, b+1, b+2)
		real.name = p.value("phi ptr [%s, %%b%d], [%s, %%b%d]", both[0], b, both[1], b+1)
	default:
		table := p.value("alloca [2 x ptr]")
		pair := p.value("insertvalue [2 x ptr] %s, ptr %s, 1", p.value("insertvalue [2 x ptr] poison, ptr %s, 0", both[0]), both[1])
		p.emit("store [2 x ptr] %s, ptr %s", pair, table)
		real.name = p.value("load ptr, ptr %s", p.value("getelementptr ptr, ptr %s, i32 %s", table, index))
	}
	return real
}

func (p *program) align(at pointer) int { return int(min(8, ir.AlignOf(uint64(at.offset|8)).Bytes())) }

// step moves one value, or some bytes.
func (p *program) step() {
	t := p.randomType(1)
	if !p.wild {
		_, t = p.member(pick(p, p.objects[4:]))
	}
	from, found := p.pointerFor(t, false)
	to, fits := p.pointerFor(t, true)
	if !found || !fits {
		return
	}
	from, to = p.disguised(from, t), p.disguised(to, t)
	source, result, name := slices.Clone(from.object.bytes[from.offset:]), to.object.bytes[to.offset:], p.TypeName(t)
	// HLSL aligns the accesses of a byte address buffer, and a copy's are not known here.
	raw := p.wild && (from.object == p.objects[2] || to.object == p.objects[2])
	switch way := p.rng.IntN(6); {
	case way == 0 && !raw:
		p.emit("call void @llvm.memmove(ptr align %d %s, ptr align %d %s, i64 %d, i1 false)", p.align(to), to.name, p.align(from), from.name, p.size(t))
		copy(result, source[:p.size(t)])
	case way == 1 && !raw:
		b := p.randomBytes(1)
		p.emit("call void @llvm.memset(ptr align %d %s, i8 %d, i64 %d, i1 false)", p.align(to), to.name, b[0], p.size(t))
		copy(result, slices.Repeat(b, p.size(t)))
	case way == 2 && t == ir.I32 && to.offset%4 == 0:
		p.emit("atomicrmw or ptr %s, i32 16777216 monotonic, align 4", to.name)
		result[3] = min(result[3]|1, 0x7d)
		p.emit("atomicrmw umin ptr %s, i32 %d monotonic, align 4", to.name, binary.LittleEndian.Uint32(result))
	default:
		p.emit("store %s %s, ptr %s, align %d", name, p.value("load %s, ptr %s, align %d", name, from.name, p.align(from)), to.name, p.align(to))
		p.leaves(t, 0, func(t ir.Type, offset int) { copy(result[offset:], source[offset:offset+p.size(t)]) })
		if p.wild {
			p.fillPadding(&object{t: t, start: to.name, bytes: result[:p.size(t)]})
		}
	}
}

// copyOut moves the variables' scalars into a buffer.
func (p *program) copyOut() {
	out, at := p.objects[3], 0
	for _, o := range p.objects[4:] {
		name := p.TypeName(o.t)
		p.emit("store %s %s, ptr %s", name, p.value("load %s, ptr %s", name, o.start), p.value("getelementptr i8, ptr %s, i32 %d", out.start, at))
		p.leaves(o.t, 0, func(t ir.Type, offset int) { copy(out.bytes[at+offset:], o.bytes[offset:offset+p.size(t)]) })
		at = (at + len(o.bytes) + 7) &^ 7
	}
}
