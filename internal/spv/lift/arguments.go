package lift

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// noteArgumentString keeps an OpString of the form "kernel_arg_type.kernel.first,second,".
func (s *skeleton) noteArgumentString() {
	const start = 'k' | 'e'<<8 | 'r'<<16 | 'n'<<24
	if s.in.Args[0] != start {
		return
	}
	text, _ := spirv.Text(s.in.Args)
	first, _, _ := strings.Cut(text, ",")
	if dot := strings.LastIndexByte(first, '.'); dot >= 0 && strings.HasPrefix(text, "kernel_arg_type") {
		if s.declared.argumentStrings == nil {
			s.declared.argumentStrings = map[string]string{}
		}
		s.declared.argumentStrings[text[:dot]] = text[dot+1:]
	}
}

// givenStrings is the list that an OpString has for a kernel's parameters, or nil.
func (s *skeleton) givenStrings(kind string, f *ir.Func) (items []string) {
	list, depth, start := s.declared.argumentStrings[kind+"."+f.Name], 0, 0
	for i, c := range []byte(list) {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, list[start:i]), i+1
		}
	}
	if len(items) != len(f.Params) {
		return nil
	}
	return items
}

// describeArguments attaches the lists with which a runtime answers clGetKernelArgInfo.
func (s *skeleton) describeArguments(f *ir.Func, params []spirv.ID) {
	texts := func(kind, givenAs string, derive func(i int) string) {
		given := s.givenStrings(givenAs, f)
		s.attachList(f, kind, len(params), func(i int) ir.Meta {
			if given != nil {
				return s.MetaString(given[i])
			}
			return s.MetaString(derive(i))
		})
	}
	s.Charge(s.Pos, 8*uint64(len(params)))
	typeOf := func(i int) ir.Type { return f.Insts[f.Params[i]].Type }
	attrs := make([]ir.Attrs, len(params))
	for i, id := range params {
		attrs[i] = s.attributes(id, s.code.TypeOf(id))
		if name := s.nameOf(id); name != "" {
			f.SetName(f.Params[i], name)
		}
	}
	typeName := func(i int) string {
		id := s.code.TypeOf(params[i])
		if attrs[i].Has(ir.ByVal) {
			id = s.pointeeID(id)
		}
		return s.sourceTypeName(id, !attrs[i].Has(ir.ZeroExt))
	}
	s.attachList(f, "kernel_arg_addr_space", len(params), func(i int) ir.Meta {
		if s.accessOf(typeOf(i)) != "none" {
			return s.metaWord(target.Global)
		}
		return s.metaWord(s.Info(typeOf(i)).Space)
	})
	texts("kernel_arg_access_qual", "", func(i int) string { return s.accessOf(typeOf(i)) })
	texts("kernel_arg_type", "kernel_arg_type", typeName)
	texts("kernel_arg_type_qual", "kernel_arg_type_qual", func(i int) string { return s.qualifiersOf(params[i], typeOf(i), &attrs[i]) })
	texts("kernel_arg_base_type", "", typeName)
	if s.options.ArgumentNames {
		texts("kernel_arg_name", "", func(i int) string { return f.NameOf(f.Params[i]) })
	}
	s.listParameterDecorations(f, params, !s.options.Relinks)
}

func (r *reader) accessOf(t ir.Type) string {
	if ints := r.Info(t).Ints; r.IsTarget(t, abi.ImageType) || r.IsTarget(t, abi.PipeType) {
		return [...]string{"read_only", "write_only", "read_write"}[ints[len(ints)-1]]
	}
	return "none"
}

func (s *skeleton) qualifiersOf(id spirv.ID, t ir.Type, attrs *ir.Attrs) string {
	var words []string
	if s.has(id, spirv.DecorationVolatile) {
		words = append(words, "volatile")
	}
	if attrs.Has(ir.NoAlias) {
		words = append(words, "restrict")
	}
	if attrs.Has(ir.ReadOnly) {
		words = append(words, "const")
	}
	if s.IsTarget(t, abi.PipeType) {
		words = append(words, "pipe")
	}
	return strings.Join(words, " ")
}

// sourceTypeName spells a type as OpenCL C does, as far as SPIR-V tells.
func (s *skeleton) sourceTypeName(id spirv.ID, signed bool) string {
	stars := ""
	for ; s.IsPointer(s.typ(id)); id = s.pointeeID(id) {
		stars += "*"
		if s.pointeeID(id) == 0 || len(stars) == ir.MaxDepth {
			return "void" + stars
		}
	}
	t := s.typ(id)
	switch info := s.Info(t); info.Kind {
	case ir.KindArray:
		return "array" + stars
	case ir.KindFunc:
		return "function" + stars
	case ir.KindStruct:
		name := cmp.Or(s.nameOf(id), info.Name, unnamedStruct)
		if keyword, tag, _ := strings.Cut(name, "."); keyword == "struct" || keyword == "union" || keyword == "class" {
			name = keyword + " " + tag
		}
		return name + stars
	case ir.KindTarget:
		return s.handleName(t) + stars
	}
	return abi.TypeName(s.Module, t, signed) + stars
}

func (s *skeleton) handleName(t ir.Type) string {
	image, isImage := abi.ImageOf(s.Module, t)
	if !isImage {
		names := map[string]string{abi.SamplerType: "sampler_t", abi.EventType: "event_t", abi.DeviceEventType: "clk_event_t",
			abi.QueueType: "queue_t", abi.ReserveIDType: "reserve_id_t", abi.PipeType: "pipe"}
		return cmp.Or(names[s.Info(t).Name], s.Info(t).Name)
	}
	name := "image" + strconv.Itoa(image.Axes()) + "d"
	for i, has := range [...]bool{image.Dim == spirv.DimBuffer, image.Arrayed, image.Multisampled, image.Depth} {
		if has {
			name += [...]string{"_buffer", "_array", "_msaa", "_depth"}[i]
		}
	}
	return name + "_t"
}
