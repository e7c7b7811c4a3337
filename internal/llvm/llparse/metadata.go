package llparse

import (
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
)

// definition is `!N = node`.
type definition struct {
	number uint32
	node   ir.Node
}

// nodeUse is a reference by number from outside the numbered nodes.
type nodeUse struct {
	ref ir.Meta
	pos diag.Pos
}

func (p *parser) attachmentKind() string {
	start := p.pos + 1
	end := p.wordEnd(start)
	for p.byteAt(end) == '\\' {
		end = p.wordEnd(end + 1)
	}
	if end == start {
		p.expected("a kind of metadata")
	}
	p.moveTo(end)
	return p.src[start:end]
}

func (p *parser) namedMetadata() {
	named := ir.NamedMeta{Name: p.attachmentKind()}
	p.expect('=')
	p.expect('!')
	p.expect('{')
	p.list('}', func() { named.Nodes = append(named.Nodes, p.metadata()) })
	p.x.Named = append(p.x.Named, named)
}

// nodeNumber reads !N.
func (p *parser) nodeNumber() uint32 {
	number, ok := p.numberAfterSigil(int(p.nodeLimit))
	if !ok {
		p.pos++
		number = int(p.atMost("the number of a metadata node", uint64(p.nodeLimit)))
	}
	p.highestNode = max(p.highestNode, uint32(number))
	return uint32(number)
}

// metadata reads a reference, a string, a node in place, or a constant with its type.
func (p *parser) metadata() ir.Meta {
	if p.peek() != '!' {
		if p.acceptWord("null") {
			return 0
		}
		if p.peekWord() != "distinct" {
			return ir.MetaOf(p.typedConstant())
		}
	} else if next := p.byteAt(p.pos + 1); isDigit(next) {
		return p.reference()
	} else if next == '"' {
		p.pos++
		return p.x.MetaString(p.text())
	} else if strings.HasPrefix(p.src[p.pos:], "!DIExpression(") {
		return p.sharedExpression()
	}
	ref := p.x.ReserveNode()
	*p.x.Node(ref) = p.node()
	return ref
}

func (p *parser) reference() ir.Meta {
	pos := p.here()
	ref := p.nodes.Numbered(p.nodeNumber())
	switch {
	case p.f != nil && p.allNumbered && p.nodes.HasNumbered(ref):
		return p.canonical(ref)
	case p.f != nil:
		return p.canonical(p.defined(ref, pos))
	case p.depth == 0:
		p.nodeUses = append(p.nodeUses, nodeUse{ref, pos})
	}
	return ref
}

func (p *parser) defined(ref ir.Meta, pos diag.Pos) ir.Meta {
	if p.isMissing(ref) {
		diag.Fail(pos, "!%d is not defined", p.nodes.Number(ref))
	}
	return ref
}

// isMissing takes a numbered node. A number past the input's last would be a node of the next input.
func (p *parser) isMissing(ref ir.Meta) bool {
	return !p.nodes.HasNumbered(ref) || p.x.Node(ref).Kind == 0
}

// sharedExpression reads a DIExpression. They are written in place and few differ, so each text is parsed once.
func (p *parser) sharedExpression() ir.Meta {
	if p.lastExpression != "" && p.acceptText(p.lastExpression) {
		return p.lastExpressionRef
	}
	text := p.src[p.pos : p.pos+strings.IndexByte(p.src[p.pos:], ')')+1]
	ref, known := p.expressions[text]
	if known && text != "" {
		p.lastExpression, p.lastExpressionRef = text, ref
		p.skip(text)
		return ref
	}
	if p.expressions == nil {
		p.expressions = map[string]ir.Meta{}
	}
	ref = p.x.ReserveNode()
	*p.x.Node(ref) = p.node()
	p.expressions[text] = ref
	return ref
}

// metadataOperand reads metadata that is an operand, and so may be a local value.
func (p *parser) metadataOperand() ir.Value {
	if p.peek() != '!' {
		if word := p.peekWord(); word != "null" && word != "distinct" {
			return p.value(p.typ())
		}
	}
	if p.byteAt(p.pos+3) != 'A' || !p.acceptWord("!DIArgList") {
		return p.metadata().Value()
	}
	// SPIR-V describes a variable by one value, so a list of several is no description.
	only, count := ir.Value(0), 0
	p.expect('(')
	p.list(')', func() { only, count = p.value(p.typ()), count+1 })
	if count != 1 {
		return ir.Meta(0).Value()
	}
	return only
}

// nodeDefinitions reads the definition that is next, and maybe many more.
func (p *parser) nodeDefinitions() {
	// Under -g they are much of the module, and stand together at its end.
	const chunkSize = 256 << 10
	if rest := len(p.src) - p.pos; p.workers > 1 && rest > 2*chunkSize && p.speculations < 2 {
		p.speculations++
		p.definitionsInParallel(rest / chunkSize)
		return
	}
	if len(p.definitions) == 0 {
		p.definitions = append(p.definitions, nil)
	}
	last := &p.definitions[len(p.definitions)-1]
	*last = append(*last, p.nodeDefinition())
}

func (p *parser) nodeDefinition() definition {
	pos := p.here()
	d := definition{number: p.nodeNumber()}
	p.expect('=')
	d.node = p.node()
	d.node.Pos = pos
	return d
}

// definitionsInParallel guesses that the rest of the input is definitions, and cuts it where a line starts
// like one. A chunk counts only if the one before it ended exactly there; at the first that stops short,
// for whatever reason, the caller takes over.
func (p *parser) definitionsInParallel(count int) {
	type chunk struct {
		start, reached int
		definitions    []definition
		highestNode    uint32
	}
	chunks := make([]chunk, count+1)
	chunks[0].start, chunks[count].start = p.pos, len(p.src)
	for i := count - 1; i > 0; i-- {
		from, limit := p.pos+(len(p.src)-p.pos)/count*i, chunks[i+1].start
		chunks[i].start = limit
		if strings.Contains(p.src[from:min(limit, from+4096)], "\n!") {
			chunks[i].start = from + strings.Index(p.src[from:], "\n!") + 1
		}
	}
	parsers := make([]*parser, p.workers)
	work.Each(p.workers, count, func(worker, i int) {
		if parsers[worker] == nil {
			parsers[worker] = p.newParser(p.x.NewInterner(), true)
		}
		q, c, end := parsers[worker], &chunks[i], chunks[i+1].start
		q.pos, c.reached = c.start, c.start
		c.definitions = make([]definition, 0, strings.Count(p.src[c.start:end], "\n!")+1)
		stopped := diag.Catch(func() {
			for q.pos < end && q.peek() == '!' && isDigit(q.byteAt(q.pos+1)) {
				c.definitions = append(c.definitions, q.nodeDefinition())
				c.reached = q.pos
			}
		})
		c.highestNode = q.highestNode
		if stopped != nil {
			parsers[worker] = nil
		}
	})
	for _, c := range chunks[:count] {
		if c.start != p.pos {
			break
		}
		p.definitions, p.pos, p.highestNode = append(p.definitions, c.definitions), c.reached, max(p.highestNode, c.highestNode)
	}
}

func (p *parser) finishMetadata() {
	count, defined, hasDebugInfo := uint32(0), 0, false
	for _, list := range p.definitions {
		defined += len(list)
		for i := range list {
			count, hasDebugInfo = max(count, list[i].number+1), hasDebugInfo || list[i].node.Kind == ir.DICompileUnit
		}
	}
	nodes := make([]ir.Node, count)
	for _, list := range p.definitions {
		for _, d := range list {
			if nodes[d.number].Kind != 0 {
				diag.Fail(d.node.Pos, "!%d is defined twice", d.number)
			}
			nodes[d.number] = d.node
		}
	}
	p.nodes.End(nodes)
	p.definitions = nil
	for _, use := range p.nodeUses {
		p.defined(use.ref, use.pos)
	}
	p.allNumbered, p.hasDebugInfo = defined == int(count), hasDebugInfo
	if !p.allNumbered || p.highestNode >= count {
		p.checkReferences()
	}
	if hasDebugInfo {
		p.mergeEqualNodes()
	}
}

func (p *parser) checkReferences() {
	first := nodeUse{pos: ^diag.Pos(0)}
	for _, n := range p.nodes.All {
		for i := range n.Ops {
			if ref, isRef := n.RefAt(i); isRef && ref.IsNumbered() && p.isMissing(ref) && n.Pos < first.pos {
				first = nodeUse{ref, n.Pos}
			}
		}
	}
	if first.ref != 0 {
		p.defined(first.ref, first.pos)
	}
}
