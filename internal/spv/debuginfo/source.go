package debuginfo

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// file is what a Writer knows of a DIFile.
type file struct {
	node ir.Meta
	path spirv.ID // an OpString
	bare spirv.ID // a DebugSource without text
	// lengths are those of the lines of the text that a DebugSource can hold.
	lengths []uint32
}

func (w *Writer) file(ref ir.Meta) *file {
	if known := w.files[ref]; known != nil {
		return known
	}
	n := w.m.Node(ref)
	f := &file{node: ref, path: w.text(joinPath(w.m.Text(n.Ref(ir.FieldDirectory)), w.m.Text(n.Ref(ir.FieldFilename))))}
	if w.HasVariables() {
		f.bare = w.intern(spirv.DebugSource, f.path)
		// OpenCL.DebugInfo.100 cannot continue a text.
		if text := w.sourceText(n); n.Kind == ir.DIFile && (!w.isOpenCL() || len(text) <= spirv.MaxString) {
			for line := range strings.Lines(text) {
				f.lengths = append(f.lengths, uint32(len(strings.TrimSuffix(line, "\n"))))
			}
		}
	}
	if w.files == nil {
		w.files = map[ir.Meta]*file{}
	}
	w.files[ref] = f
	return f
}

// holds reports whether the file's text has that place. The validator insists on it, and a #line
// directive can point anywhere, so other places name a source of the same path without text.
func (f *file) holds(line, column uint64) bool {
	if line == 0 {
		return f.lengths != nil && column == 0
	}
	return line <= uint64(len(f.lengths)) && column <= uint64(f.lengths[line-1])+1
}

// joinPath goes by the look of the names: they are from the machine that ran the front end.
func joinPath(directory, name string) string {
	const separators = `/\`
	if first := strings.IndexAny(name, separators); directory == "" || name == "" || first == 0 || first == 2 && name[1] == ':' {
		return name
	}
	if strings.ContainsAny(directory[len(directory)-1:], separators) {
		return directory + name
	}
	return directory + "/" + name
}

func (w *Writer) sourceText(file *ir.Node) string {
	return spirv.Clean(w.m.Text(file.Ref(ir.FieldSource)))
}

// cutText takes from text what fits one instruction, without splitting a character.
func cutText(text string) (first, rest string) {
	end := min(len(text), spirv.MaxString)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], text[end:]
}

// source is the DebugSource for a place in the file that n names.
func (d *definer) source(n *ir.Node, line, column uint64) spirv.ID {
	f := d.file(n.Ref(ir.FieldFile))
	if n.Ref(ir.FieldFile) == 0 {
		f = d.file(d.m.Node(d.unit).Ref(ir.FieldFile))
	}
	if !f.holds(line, column) {
		return f.bare
	}
	id, _ := d.need(task{node: f.node}, strong)
	return id
}

// place is n's source, line and column, which are neighbours in most instructions.
func (d *definer) place(n *ir.Node) (source, line, column spirv.Word) {
	l, c := n.Int(ir.FieldLine), n.Int(ir.FieldColumn)
	return d.source(n, l, c), d.number(l), d.number(c)
}

func (d *definer) sourceWithText(ref ir.Meta) {
	part, rest := cutText(d.sourceText(d.m.Node(ref)))
	words := []spirv.Word{d.file(ref).path}
	if d.is200() {
		words = append(words, d.none(), d.none()) // no checksum
	}
	d.write(spirv.DebugSource, append(words, d.out.String(part))...)
	for rest != "" {
		part, rest = cutText(rest)
		d.emit(spirv.DebugSourceContinued, d.out.String(part))
	}
}

// WriteSource writes the module's OpSource. A shader whose lines are OpLines has one for each compile unit's file.
// A kernel's names no file: OpenCL drivers read only two operands, and take the rest for instructions.
func (w *Writer) WriteSource(language, version uint32) {
	head := slices.Clip(spirv.AppendLiteral(spirv.AppendLiteral(nil, language), version))
	if w.HasVariables() || w.target.IsOpenCL() || len(w.units) == 0 {
		w.out.Emit(spirv.OpSource, head...)
		return
	}
	for _, unit := range w.units {
		ref := w.m.Node(unit).Ref(ir.FieldFile)
		words, rest := append(head, w.file(ref).path), ""
		if text := w.sourceText(w.m.Node(ref)); text != "" {
			text, rest = cutText(text)
			words = spirv.AppendString(words, text)
		}
		w.out.Emit(spirv.OpSource, words...)
		for rest != "" {
			var part string
			part, rest = cutText(rest)
			w.out.Emit(spirv.OpSourceContinued, spirv.AppendString(nil, part)...)
		}
	}
}

var languages = [...]struct {
	dwarf uint64
	name  string
}{
	{ir.LangOpenCL, "OpenCL_C"}, {ir.LangOpenCLCPP, "OpenCL_CPP"}, {ir.LangCPPForOpenCL, "CPP_for_OpenCL"},
	{ir.LangHLSL, "HLSL"}, {ir.LangGLSL, "GLSL"}, {ir.LangGLSLES, "ESSL"},
	{ir.LangSYCL, "SYCL"}, {ir.LangZig, "Zig"}, {ir.LangRust, "Rust"},
}

// languageOf is a unit's SourceLanguage. Zero is Unknown.
func (info *Info) languageOf(unit *ir.Node) uint64 {
	for _, language := range languages {
		if language.dwarf == unit.Int(ir.FieldLanguage) {
			return uint64(spirv.KindSourceLanguage.Lookup(language.name).Value)
		}
	}
	if info.target.FromHLSL() { // clang 22 says that HLSL is C++
		return uint64(spirv.KindSourceLanguage.Lookup("HLSL").Value)
	}
	return 0
}
