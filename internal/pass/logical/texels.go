package logical

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// channelType is the sampled type that Vulkan has for an image's scalars.
func (m *module) channelType(image abi.Image) ir.Type {
	if t := image.Sampled; t.IsNumber() && m.Info(t).Size != m.StoreSize(t) {
		diag.Refuse(m.Pos, "an image of %s, which the data layout pads, has no form in Vulkan", m.TypeName(t))
	}
	switch image.Sampled {
	case ir.Half, ir.Float:
		return ir.Float
	case ir.I8, ir.I16, ir.I32:
		return ir.I32
	case ir.I64:
		return ir.I64
	}
	diag.Refuse(m.Pos, "an image of %s has no form in Vulkan", m.TypeName(image.Sampled))
	return 0
}

// describeImage takes the sign of the texels from the format, if that has one, as each access must agree with it.
func (m *module) describeImage(r *root, image abi.Image) {
	r.image, r.content = &image, m.Target(abi.ImageType, []ir.Type{m.channelType(image)}, m.Info(r.handle).Ints...)
	r.pinned, r.readOnly = true, image.Fetched
	if format := m.formatOf(r); strings.HasSuffix(format, "i") {
		image.Signed = !strings.HasSuffix(format, "ui")
	}
	image.Signed = image.Signed && m.Kind(image.Sampled) == ir.KindInt
	if !m.t.Attains(spirv.KindImageOperands, spirv.ImageSignExtend) {
		m.giveSign(r)
	}
}

// giveSign makes a signed image's sampled type signed. That is for what cannot have SignExtend, as an atomic cannot.
func (m *module) giveSign(r *root) {
	if r.image.Signed && !r.signed {
		r.signed = true
		r.content = m.Target(abi.ImageType, []ir.Type{m.inImage(r, m.channelType(*r.image))}, m.Info(r.content).Ints...)
	}
}

// inImage is the type that r's instructions have for channels of type t.
func (m *module) inImage(r *root, t ir.Type) ir.Type {
	if r.signed {
		return m.Target(abi.SignedType, []ir.Type{t})
	}
	return t
}

// recast changes the sign of x's type, if t differs.
func (m *module) recast(x ir.Value, t ir.Type) ir.Value {
	if m.TypeOf(x) == t {
		return x
	}
	return m.Pure(spirv.OpBitcast, t, x)
}

// readImage is an instruction that gives channels of r.
func (m *module) readImage(op spirv.Op, t ir.Type, r *root, o imageOperands, args ...ir.Value) ir.Value {
	read := m.Pure
	if r.volatile {
		read = m.Do
	}
	return m.recast(read(op, m.inImage(r, t), m.withImageOperands(r, o, args...)...), t)
}

func (m *module) touchTexel(r *root, at offset, a access) {
	size := int64(m.StoreSize(a.t))
	_, last := at.extent(size, m.declaredShape(r).size)
	r.reach = max(r.reach, last+size)
	if a.whole {
		m.giveSign(r)
	}
}

// signedAtomic repeats an atomic instruction on a texel whose type has a sign.
func (m *module) signedAtomic(r *root, in ir.Inst, pointer ir.Value, operands []ir.Value) ir.Value {
	plain, result := m.channelType(*r.image), in.Type
	signed := m.inImage(r, plain)
	if plain == ir.I64 {
		r.require(spirv.CapInt64Atomics)
	}
	for i, operand := range operands {
		if operand != pointer {
			operands[i] = m.recast(operand, signed)
		}
	}
	switch in.Op {
	case ir.Store:
		return m.Emit(in, operands...)
	case ir.CmpXchg:
		in.Type = m.Struct(false, signed, ir.I1)
		pair := m.Emit(in, operands...)
		return m.Join(result, m.recast(m.Member(pair, 0), plain), m.Member(pair, 1))
	}
	in.Type = signed
	return m.recast(m.Emit(in, operands...), plain)
}

// formatOf is the name of an image's format.
func (m *module) formatOf(r *root) string {
	const position = 5
	if known := spirv.KindImageFormat.Enumerant(m.Info(r.content).Ints[position]); known != nil {
		return known.Name
	}
	return unknownFormat
}

const unknownFormat = "Unknown"

// channels is how many a format has: one for each of their letters in its name. An unknown one may have all four.
func channels(format string) (count int) {
	if format == unknownFormat {
		return 4
	}
	for _, letter := range "rgba" {
		if strings.ContainsRune(strings.ToLower(format), letter) {
			count++
		}
	}
	return count
}

// texelLanes is the number of integer coordinates of a texel. A cube's layers and faces share the third.
func texelLanes(image *abi.Image) int { return min(3, image.Coordinates()) }

// coordinates cuts or pads x, which may be missing, to that many.
func (m *module) coordinates(x ir.Value, count int) ir.Value {
	if x == 0 {
		x = m.Word(0)
	}
	if count == 1 {
		count = 0
	}
	return m.Relane(x, count)
}

// descriptor is a pointer to the image, the sampler or the block that p names.
func (m *module) descriptor(r *root, p *place) (pointer ir.Value, divergent bool) {
	v, t := m.viewOf(r, m.wordOf(r, access{})), r.content
	if v.pointer == 0 {
		diag.Refuse(m.Pos, "a buffer of %s, which has no bytes, has no form in SPIR-V", m.TypeName(t))
	}
	if v.shape != nil {
		t = v.shape.t
	}
	path, divergent := m.descriptorPath(r, p)
	return m.chain(v.pointer, path, t, divergent), divergent
}

// handle is the value that SPIR-V's instructions take for a resource.
func (m *module) handle(r *root, p *place) ir.Value {
	if r.binding == nil && r.owner == m.source && m.Def(r.local, ir.Param) != nil {
		return r.local
	}
	if r.binding == nil {
		if len(p.roots) > 1 || r.owner != m.source || p.tag != m.Word(r.tag) {
			diag.Refuse(m.Pos, "a handle that inline SPIR-V makes cannot pass through a phi, a select or memory")
		}
		return m.withOperands(&r.maker, r.recipe, 0)
	}
	pointer, divergent := m.descriptor(r, p)
	if r.space != target.Constant {
		return pointer
	}
	return m.diverging(m.Load(r.content, pointer, ir.Access{}), divergent)
}

// imageOperands are added in the order of their bits.
type imageOperands struct {
	mask   uint32
	values []ir.Value
}

func (o *imageOperands) add(bit uint32, values ...ir.Value) {
	o.mask, o.values = o.mask|bit, append(o.values, values...)
}

// withImageOperands appends o to args. An access says so if its texels have a sign that the sampled type lacks.
func (m *module) withImageOperands(r *root, o imageOperands, args ...ir.Value) []ir.Value {
	if r.image.Signed && !r.signed {
		o.add(spirv.ImageSignExtend)
	}
	if o.mask == 0 {
		return args
	}
	return append(append(args, m.Word(o.mask)), o.values...)
}

func (m *module) texelType(r *root) ir.Type { return m.Vector(4, m.channelType(*r.image)) }

// fetch reads a texel as Vulkan has it. The level is a sample's number in a multisampled image.
func (m *module) fetch(r *root, p *place, at, level, offset ir.Value) ir.Value {
	var o imageOperands
	if r.image.Fetched && r.image.Dim != spirv.DimBuffer && !r.image.Multisampled {
		o.add(spirv.ImageLod, level)
	}
	lanes := texelLanes(r.image)
	at = m.coordinates(at, lanes)
	if offset != 0 {
		at = m.Add(at, m.coordinates(offset, lanes))
	}
	if r.image.Multisampled {
		o.add(spirv.ImageSample, level)
	}
	op := spirv.OpImageFetch
	if !r.image.Fetched {
		op = spirv.OpImageRead
		m.addCoherence(&o, r, spirv.ImageMakeTexelVisible)
		if m.formatOf(r) == unknownFormat {
			r.require(spirv.CapStorageImageReadWithoutFormat)
		}
	}
	return m.readImage(op, m.texelType(r), r, o, m.handle(r, p), at)
}

func (m *module) readTexel(r *root, p *place) ir.Value {
	return m.Fit(m.fetch(r, p, p.texel, m.Word(0), 0), r.image.Sampled)
}

// writeTexel reads the texel first if x leaves some of its channels as they are.
func (m *module) writeTexel(c cursor, p *place, t ir.Type, x ir.Value) {
	r, format := c.root, m.formatOf(c.root)
	*c.texel = m.Zero(c.shape.t)
	whole := int64(channels(format)) * int64(m.StoreSize(r.image.Sampled))
	if format == unknownFormat && m.Lanes(t) > 1 {
		// Clang stores single channels and whole texels, so a vector is all there is, unless the shader knows of more.
		whole = min(whole, r.reach)
	}
	if c.at != (offset{}) || int64(m.StoreSize(t)) < whole {
		*c.texel = m.readTexel(r, p)
	}
	m.storeAt(c, t, m.encode(x))
	if format == unknownFormat {
		r.require(spirv.CapStorageImageWriteWithoutFormat)
	}
	var o imageOperands
	if r.image.Multisampled {
		o.add(spirv.ImageSample, m.Word(0))
	}
	m.addCoherence(&o, r, spirv.ImageMakeTexelAvailable)
	texel := m.recast(m.Resize(*c.texel, m.texelType(r), r.image.Signed), m.inImage(r, m.texelType(r)))
	m.Do(spirv.OpImageWrite, ir.Void, m.withImageOperands(r, o, m.handle(r, p), m.coordinates(p.texel, texelLanes(r.image)), texel)...)
}

// texelPointer is for an atomic on the channel that c has reached.
func (m *module) texelPointer(r *root, p *place, c cursor) ir.Value {
	if r.binding == nil {
		diag.Refuse(m.Pos, "an atomic on %s needs its variable, so the function must be inlined", r.described())
	}
	switch m.formatOf(r) {
	case "R32f", "R32i", "R32ui", "R64i", "R64ui":
		if len(c.path) == 1 && m.IsZero(c.path[0]) && c.shape.t == m.channelType(*r.image) {
			image, divergent := m.descriptor(r, p)
			at := m.coordinates(p.texel, texelLanes(r.image))
			return m.diverging(m.Pure(spirv.OpImageTexelPointer, m.PointerTo(target.Texel, m.inImage(r, c.shape.t)), image, at, m.Word(0)), divergent)
		}
	}
	diag.Refuse(m.Pos, "an atomic on %s needs a format of one channel, of 32 or 64 bits", r.described())
	return 0
}
