package llparse

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// globalRef reads @name. Before its definition, a global is taken to be in the space that its use says.
func (p *parser) globalRef(space uint32) ir.Value {
	pos := p.here()
	name := p.name()
	entry := p.globals.get(name)
	if entry == nil {
		if p.frozen {
			diag.Fail(pos, "%s is not defined", name.spelled("@"))
		}
		entry = p.addGlobal(name, space)
		entry.global.Pos = pos
	}
	return entry.global.Value
}

func (p *parser) addGlobal(name name, space uint32) *globalEntry {
	entry := &globalEntry{name: name, global: p.x.NewGlobal(name.text, space)}
	p.globals.set(name, entry)
	return entry
}

// defineGlobal gives the global of that name the properties of head.
func (p *parser) defineGlobal(name name, space uint32, head *ir.Global) *ir.Global {
	entry := p.globals.get(name)
	if entry == nil {
		entry = p.addGlobal(name, space)
	}
	g := entry.global
	if entry.defined {
		diag.Fail(head.Pos, "%s is defined twice", name.spelled("@"))
	}
	if used := p.x.Const(g.Value).Type; used != p.x.Pointer(space) {
		diag.Fail(g.Pos, "%s is used as %s, but is in address space %d", name.spelled("@"), p.x.TypeName(used), space)
	}
	head.Name, head.Value = g.Name, g.Value
	*g, entry.defined = *head, true
	return g
}

// qualifiers reads the words before a global's kind or a function's result, and tells whether they include a linkage.
func (p *parser) qualifiers(g *ir.Global) (hasLinkage bool) {
	for {
		word := p.peekWord()
		switch word {
		case "hidden":
			g.Hidden = true
		case "externally_initialized":
			g.ExternallyInitialized = true
		case "thread_local":
			g.ThreadLocal = true
		case "dso_local", "dso_preemptable", "default", "protected", "dllimport", "dllexport", "unnamed_addr", "local_unnamed_addr":
		default:
			linkage := slices.Index(ir.LinkageNames[:], word)
			if linkage < 0 {
				return hasLinkage
			}
			g.Linkage, hasLinkage = ir.Linkage(linkage), true
		}
		p.skip(word)
		if word == "thread_local" && p.peek() == '(' {
			p.skipGroup()
		}
	}
}

func (p *parser) global() {
	head := ir.Global{Pos: p.here()}
	name := p.name()
	p.expect('=')
	hasLinkage := p.qualifiers(&head)
	space := p.addressSpace(0)
	p.qualifiers(&head)
	switch start := p.pos; p.word() {
	case "constant":
		head.Constant = true
	case "global":
	case "alias":
		p.alias(name, &head)
		return
	case "ifunc":
		p.ifunc(name, space, &head)
		return
	default:
		p.pos = start
		p.expected("'global', 'constant' or 'alias'")
	}
	head.Type = p.typ()
	g := p.defineGlobal(name, space, &head)
	p.x.Globals = append(p.x.Globals, g)
	if !hasLinkage || g.Linkage != ir.External && g.Linkage != ir.ExternWeak {
		g.Init = p.constant(g.Type)
	}
	for p.accept(',') {
		if p.peek() == '!' {
			p.globalAttachment(g)
		} else if !p.placement(g) && p.word() == "" {
			p.expected("a property of the variable")
		}
	}
	if p.peek() == '#' || p.peek() == '"' {
		g.VariableAttrs = new(ir.Attrs)
		p.functionAttributes(g.VariableAttrs, func(group uint64) { p.groupUses = append(p.groupUses, groupUse{g.VariableAttrs, group}) })
	}
}

func (p *parser) alias(name name, head *ir.Global) {
	head.Alias, head.Type = true, p.typ()
	p.expect(',')
	// An aliasee that is an expression is written without its type.
	if op := opcode(p.peekWord()); op != 0 {
		head.Init = p.expression(op)
	} else {
		head.Init = p.typedConstant()
	}
	p.x.Globals = append(p.x.Globals, p.defineGlobal(name, p.x.Space(p.x.Const(head.Init).Type), head))
	for p.accept(',') {
		p.placement(head)
	}
}

// ifunc reads one as a declaration, as a library may have it and not need it.
func (p *parser) ifunc(name name, space uint32, head *ir.Global) {
	if !p.origin.Library {
		diag.Refuse(head.Pos, "an ifunc has no form in SPIR-V")
	}
	head.Linkage, head.Type = ir.External, ir.I8
	p.typ()
	p.expect(',')
	p.typedConstant()
	p.x.Globals = append(p.x.Globals, p.defineGlobal(name, space, head))
}

// comdat is the one of that name, which may be defined later.
func (p *parser) comdat(name string) *ir.Comdat {
	if p.comdats == nil {
		p.comdats = map[string]*ir.Comdat{}
	}
	if p.comdats[name] == nil {
		p.comdats[name] = &ir.Comdat{Name: name, Selection: ir.SelectAny}
	}
	return p.comdats[name]
}

func (p *parser) comdatDefinition() {
	comdat := p.comdat(p.name().spelled(""))
	p.expect('=')
	p.expectWord("comdat")
	comdat.Selection = ir.SelectAny + ir.Selection(p.oneOf(ir.SelectionNames[ir.SelectAny:], "a kind of comdat, such as 'any'"))
}

// placement reads a section, an alignment or the like, if one is next.
func (p *parser) placement(g *ir.Global) bool {
	switch {
	case p.acceptWord("align"):
		g.Align = p.alignment()
	case p.acceptWord("section"):
		g.Section = p.text()
	case p.acceptWord("partition"), p.acceptWord("code_model"), p.acceptWord("gc"):
		p.text()
	case p.acceptWord("comdat"):
		name := g.Name
		if p.accept('(') {
			name = p.name().spelled("")
			p.expect(')')
		}
		g.Comdat = p.comdat(name)
	case p.acceptWord("prefix"), p.acceptWord("prologue"), p.acceptWord("personality"):
		p.typedConstant()
	default:
		return false
	}
	return true
}

func (p *parser) globalAttachment(g *ir.Global) {
	kind := p.attachmentKind()
	g.Attached = append(g.Attached, ir.Attachment{Kind: kind, Node: p.metadata()})
}

func (p *parser) function(defined bool) {
	var head ir.Global
	for !defined && p.peek() == '!' {
		p.globalAttachment(&head)
	}
	p.qualifiers(&head)
	convention := p.convention()
	var resultAttrs ir.Attrs
	p.attributesUntil(&resultAttrs, startsType)
	result := p.typ()
	resultAttrs.Pointee = p.pointee
	head.Pos = p.here()
	if p.peek() != '@' {
		p.expected("the function's name")
	}
	name := p.name()
	t, attrs, params := p.parameters(result)
	p.qualifiers(&head)

	f := p.x.NewFunc(p.defineGlobal(name, p.addressSpace(p.layout.ProgramSpace), &head), t)
	f.Defined, f.Kernel, f.SPIRFunc, f.ResultAttrs = defined, convention == ir.SPIRKernel, convention == ir.SPIRFunc, resultAttrs
	copy(f.ParamAttrs, attrs)
	p.x.AddFunc(f)
	for {
		p.functionAttributes(&f.Attrs, func(group uint64) { p.groupUses = append(p.groupUses, groupUse{&f.Attrs, group}) })
		if defined && p.peek() == '!' {
			p.globalAttachment(f.Global)
		} else if !p.placement(f.Global) {
			break
		}
	}
	f.Attrs.Align = 0
	place := body{params: params}
	if defined {
		if p.peek() != '{' {
			p.expected("'{' and the function's body")
		}
		place.start, place.end = p.pos+1, p.bodyEnd(p.pos)
		p.longestBody = max(p.longestBody, place.end-place.start)
		p.moveTo(place.end + 1)
	}
	p.bodies = append(p.bodies, place)
}

// parameters returns attributes that are good until the next call.
func (p *parser) parameters(result ir.Type) (ir.Type, []ir.Attrs, []param) {
	p.expect('(')
	attrs, params, variadic := p.paramAttrs[:0], p.params[:0], false
	p.list(')', func() {
		if variadic {
			p.expected("')'")
		}
		variadic = p.acceptWord("...")
		if variadic {
			return
		}
		p.pushType()
		attrs = append(attrs, ir.Attrs{Pointee: p.pointee})
		p.attributesUntil(&attrs[len(attrs)-1], startsType)
		next := param{pos: p.here(), named: p.peek() == '%'}
		if next.named {
			next.name = p.name()
		}
		params = append(params, next)
	})
	t := p.x.FuncType(result, p.typeList, variadic)
	p.typeList, p.paramAttrs, p.params = p.typeList[:0], attrs, params
	return t, attrs, slices.Clone(params)
}
