package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Print spells the module, without what the readers skip, as LLVM 16 and every later one reads it.
// SPIR-V's own instructions become calls.
func (x *Interner) Print() string {
	p := printer{Interner: x, unnamed: map[*Global]int{}, numbers: map[Meta]int{}, declares: map[string]bool{},
		partCounts: map[Value]uint64{}}
	if x.SourceName != "" {
		p.line("source_filename = %s", quote(x.SourceName))
	}
	if x.DataLayout != "" {
		p.line("target datalayout = %s", quote(x.DataLayout))
	}

	if x.Triple != "" {
		p.line("target triple = %s", quote(x.Triple))
	}
	p.structs()
	for _, g := range x.Globals {
		p.globalName(g)
	}
	for _, f := range x.Funcs {
		p.declares[p.globalName(f.Global)] = f.Intrinsic == 0
	}
	for _, g := range x.Globals {
		p.variable(g)
	}
	for _, f := range x.Funcs {
		if f.Intrinsic == 0 {
			p.function(f)
		}
	}
	p.out.WriteString(strings.Join(p.implied, ""))
	p.allMetadata()
	return p.out.String()
}

type printer struct {
	*Interner
	out        strings.Builder
	unnamed    map[*Global]int
	numbers    map[Meta]int
	queue      []Meta
	partCounts map[Value]uint64
	// structNames tell apart the structs that share a name.
	structNames map[Type]string
	// declares has the names of the functions, and implied the declarations of those that the module does not list.
	declares map[string]bool
	implied  []string

	f              *Func
	values, blocks []string
	taken          map[string]bool
	token          Value
	site           CallSite
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

func (p *printer) structs() {
	var named []Type
	for t, info := range p.Types {
		if info.IsIdentified() {
			named = append(named, t)
		}
	}
	slices.SortStableFunc(named, func(a, b Type) int {
		return cmp.Or(cmp.Compare(p.Info(a).Name, p.Info(b).Name), p.CompareTypes(a, b))
	})
	p.structNames, p.taken = map[Type]string{}, map[string]bool{}
	for _, t := range named {
		p.structNames[t] = p.unique(p.Info(t).Name, "anon")
	}
	for _, t := range named {
		p.line("%s = type %s", p.typ(t), structBody(p.Info(t), p.typ))
	}
}

func (p *printer) typ(t Type) string {
	if name, ok := p.structNames[t]; ok {
		return "%" + name
	}
	return spellType(p.Info(t), p.typ)
}

// imply declares a function that a call names, unless the module does. It returns the name as the text has it.
func (p *printer) imply(name string, t Type) string {
	name = "@" + quoteName(name)
	if !p.declares[name] {
		result, params := p.typ(p.Info(t).Elem), p.typ(t)
		p.declares[name], p.implied = true, append(p.implied, fmt.Sprintf("\ndeclare %s %s%s\n", result, name, params[len(result)+1:]))
	}
	return name
}

func (p *printer) globalName(g *Global) string {
	if g.Name != "" {
		return g.Spelled()
	}
	if _, known := p.unnamed[g]; !known {
		p.unnamed[g] = len(p.unnamed)
	}
	return fmt.Sprintf("@%d", p.unnamed[g])
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (g *Global) prefix(explicit bool) string {
	return when(g.Linkage != External || explicit, LinkageNames[g.Linkage]+" ") + when(g.Hidden, "hidden ")
}

func alignSuffix(a Align) string { return when(a != 0, fmt.Sprintf(", align %d", a.Bytes())) }

func (p *printer) variable(g *Global) {
	if g.Alias {
		p.line("%s = %salias %s, %s", p.globalName(g), g.prefix(false), p.typ(g.Type), p.typed(g.Init))
		return
	}
	text := g.prefix(g.Init == 0) + when(g.ThreadLocal, "thread_local ") +
		strings.TrimPrefix(spaceSuffix(p.Space(p.Const(g.Value).Type))+" ", " ") +
		when(g.ExternallyInitialized, "externally_initialized ") + when(g.Constant, "constant ") + when(!g.Constant, "global ") +
		p.typ(g.Type)
	if g.Init != 0 {
		text += " " + p.constant(g.Init)
	}
	p.line("%s = %s%s%s%s", p.globalName(g), text, when(g.Section != "", ", section "+quote(g.Section)),
		alignSuffix(g.Align), p.attachments(", ", g.Attached))
}

func (p *printer) attrs(a *Attrs, ofFunction bool) (text string) {
	for bit, name := range AttrNames {
		switch flag := AttrFlags(1) << bit; {
		case !a.Has(flag):
		case flag&Typed != 0:
			text += fmt.Sprintf(" %s(%s)", name, p.typ(a.Pointee))
		case ofFunction && flag == ReadNone:
			text += " memory(none)"
		case ofFunction && flag == ReadOnly:
			text += " memory(read)"
		default:
			text += " " + name
		}
	}
	text += when(a.Align != 0, fmt.Sprintf(" align %d", a.Align.Bytes()))
	text += when(a.Dereferenceable != 0, fmt.Sprintf(" dereferenceable(%d)", a.Dereferenceable))
	for _, s := range a.Strings {
		text += " " + quote(s.Key) + when(s.Value != "", "="+quote(s.Value))
	}
	return text
}

func (p *printer) function(f *Func) {
	p.f, p.taken = f, map[string]bool{}
	p.values, p.blocks = make([]string, len(f.Insts)), make([]string, len(f.Blocks))
	for _, v := range f.Params {
		p.values[v] = p.unique(f.NameOf(v), "v")
	}
	for _, b := range f.Order {
		p.blocks[b] = p.unique(f.Blocks[b].Name, "b")
		for _, v := range f.Blocks[b].Insts {
			if f.Insts[v].Type != Void {
				p.values[v] = p.unique(f.NameOf(v), "v")
			}
		}
	}
	var params []string
	for i, v := range f.Params {
		params = append(params, p.typ(f.Insts[v].Type)+p.attrs(&f.ParamAttrs[i], false)+when(f.Defined, " "+p.value(v)))
	}
	if f.Variadic {
		params = append(params, "...")
	}
	head := fmt.Sprintf("%s%s%s %s(%s)%s%s", f.prefix(false), p.beforeResult(f.Convention(), &f.ResultAttrs), p.typ(f.Result), p.globalName(f.Global), list(params),
		spaceSuffix(p.Space(p.Const(f.Value).Type)), p.attrs(&f.Attrs, true)+when(f.Section != "", " section "+quote(f.Section)))
	if !f.Defined || len(f.Order) == 0 {
		p.line("\ndeclare%s %s", when(!f.Defined, p.attachments(" ", f.Attached)), head)
		return
	}
	p.line("\ndefine %s%s {", head, p.attachments(" ", f.Attached))
	for _, b := range f.Order {
		p.line("%s:%s", p.blocks[b], p.merge(f.Blocks[b].Merge))
		for _, v := range f.Blocks[b].Insts {
			p.instruction(v, &f.Insts[v])
		}
	}
	p.line("}")
}

func (p *printer) beforeResult(c Convention, result *Attrs) string {
	return when(c == SPIRKernel, "spir_kernel ") + when(c == SPIRFunc, "spir_func ") + strings.TrimPrefix(p.attrs(result, false)+" ", " ")
}

func (p *printer) merge(m Merge) string {
	if m.Kind == NoMerge {
		return ""
	}
	return " ; merge %" + p.blocks[m.Block] + when(m.Kind == LoopMerge, ", continue %"+p.blocks[m.Continue])
}

// unique makes a name that no other local has; inlining repeats names, and passes give none.
func (p *printer) unique(name, stem string) string {
	if name != "" {
		stem = name + "."
	}
	for n := len(p.taken); name == "" || p.taken[name]; n++ {
		name = fmt.Sprint(stem, n)
	}
	p.taken[name] = true
	return quoteName(name)
}

func (p *printer) value(v Value) string {
	switch {
	case v.IsConst():
		return p.constant(v)
	case v.IsBlock():
		return "%" + p.blocks[v.Block()]
	case v.IsLiteral():
		return fmt.Sprint(v.Index())
	case v.IsMeta():
		return p.meta(v.Meta())
	}
	return "%" + p.values[v]
}

func (p *printer) typed(v Value) string {
	if v.IsLiteral() {
		return p.value(v)
	}
	return p.typ(p.TypeIn(p.f, v)) + " " + p.value(v)
}
