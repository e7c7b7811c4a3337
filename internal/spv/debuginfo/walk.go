package debuginfo

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The walk is depth first, with a stack of its own, and writes a node after those that it names.
// A node is described by plain code that asks for its operands with need. If some are not written
// yet, nothing comes of that try: they go on the stack, and the node is tried again after them.
//
// Every cycle in well-formed metadata has a weak edge: from a member to its pointer type, or from
// a type or function to the scope that it is declared in. Where an instruction may refer forward,
// the edge that closes the cycle does. Otherwise the cycle is cut at its last weak edge, wherever the
// walk entered it: all that was begun beyond that edge is given up for now, and the edge gets a
// stand-in. So a list's variable has the whole type, and only its "next" points to a declaration.

// role tells apart the instructions that one node can give.
type role uint8

const (
	whole       role = iota
	outline          // a type in which each struct that is not written yet is only declared
	declaration      // the DebugFunctionDeclaration of a subprogram
	template         // the DebugTypeTemplate around a struct or a function
)

type task struct {
	node ir.Meta
	role role
}

type edge bool

const (
	strong edge = false
	weak   edge = true
)

// depth is an index into the stack, plus one.
type depth int32

const (
	unopened depth = 0
	written  depth = -1
)

type progress struct {
	id   spirv.ID
	open depth // of the frame that is trying it, or unopened, or written
}

type frame struct {
	task
	weak  depth // of the last frame on the way here that a weak edge led to
	tries int32
}

// definer writes the module-level instructions.
type definer struct {
	*Writer
	wholes []progress // by ir.Module.NodeIndex
	others map[task]*progress
	stack  []frame
	queue  []task // to be written when the stack is empty

	// These are about the current try.
	missing  []frame
	giveUp   depth
	forwards map[spirv.ID]bool // the ids that need gave ahead of their instructions

	mayReferForward bool
	hasLong         bool    // the device needs 64-bit integers anyway
	unit            ir.Meta // the parent of what is declared in a file
	functionIDs     map[ir.Meta]spirv.ID
	globals         map[ir.Meta]spirv.ID
	owners          map[ir.Meta]ir.Meta // of members whose scope is another
	cores           map[ir.Meta]core
}

func (d *definer) progress(t task) *progress {
	if t.role == whole {
		return &d.wholes[d.m.NodeIndex(t.node)]
	}
	if d.others[t] == nil {
		d.others[t] = &progress{}
	}
	return d.others[t]
}

func (d *definer) isWritten(ref ir.Meta) bool { return d.progress(task{node: ref}).open == written }

// id gives a task's id, whether or not it is written.
func (d *definer) id(t task) spirv.ID {
	p := d.progress(t)
	if p.id == 0 && t.role == whole {
		p.id = spirv.ID(d.reserved.at(d.m.NodeIndex(t.node)).Load())
	}
	if p.id == 0 {
		p.id = d.out.NewID()
	}
	return p.id
}

func (d *definer) later(t task) { d.queue = append(d.queue, t) }

// defineAll writes t, and all that it leads to.
func (d *definer) defineAll(t task) {
	d.later(t)
	d.drain()
}

func (d *definer) drain() {
	for i := 0; i < len(d.queue); i++ {
		for d.stack = append(d.stack, frame{task: d.queue[i]}); len(d.stack) > 0; {
			d.try()
		}
	}
	d.queue = d.queue[:0]
}

func (d *definer) top() *frame { return &d.stack[len(d.stack)-1] }

// try works on the top of the stack.
func (d *definer) try() {
	t := d.top().task
	p := d.progress(t)
	if p.open != written {
		p.open = depth(len(d.stack))
		d.top().tries++
		d.missing, d.giveUp, d.forwards = d.missing[:0], 0, nil
		d.describe(t)
	}
	switch {
	case p.open == written:
		d.stack = d.stack[:len(d.stack)-1]
	case d.giveUp != 0:
		d.unwind()
	default:
		inherited := d.top().weak
		for _, f := range slices.Backward(d.missing) {
			if f.weak != 0 {
				f.weak = depth(len(d.stack) + 1)
			} else {
				f.weak = inherited
			}
			d.stack = append(d.stack, f)
		}
	}
}

func (d *definer) unwind() {
	abandoned := d.stack[d.giveUp-1:]
	d.m.Charge(d.m.Node(d.top().node).Pos, uint64(len(abandoned)+len(d.missing)))
	for _, f := range abandoned {
		if f.tries > 0 {
			d.progress(f.task).open = unopened
		}
	}
	d.stack = d.stack[:d.giveUp-1]
}

// need asks for an operand of the node that is being tried. It returns false if the edge
// is cut. Otherwise the id is good unless the try is blocked.
func (d *definer) need(t task, e edge) (spirv.ID, bool) {
	p, top := d.progress(t), d.top()
	switch {
	case p.open == written:
		return p.id, true
	case p.open == unopened && e == strong:
		d.missing = append(d.missing, frame{task: t})
		return 0, true
	case p.open == unopened && top.tries == 1:
		d.missing = append(d.missing, frame{task: t, weak: 1})
		return 0, true
	case p.open == unopened: // it was tried and given up
		return 0, false
	}
	switch hasWeakEdge := top.weak > p.open; {
	case d.mayReferForward && (e == weak || hasWeakEdge):
		if d.forwards == nil {
			d.forwards = map[spirv.ID]bool{}
		}
		d.forwards[d.id(t)] = true
		return d.id(t), true
	case e == strong && hasWeakEdge:
		d.giveUp = top.weak
		return 0, true
	}
	return 0, false
}

func (d *definer) isBlocked() bool { return len(d.missing) > 0 || d.giveUp != 0 }

// write writes the instruction of the node that is being tried, unless the try is blocked, and reports whether it did.
func (d *definer) write(op spirv.Op, operands ...spirv.Word) bool {
	if d.isBlocked() {
		return false
	}
	t := d.top().task
	d.result(op, d.id(t), operands...)
	d.progress(t).open = written
	return true
}

// result writes an instruction that holds what need gave.
func (d *definer) result(op spirv.Op, id spirv.ID, operands ...spirv.Word) {
	if d.forwards != nil && slices.ContainsFunc(operands, func(id spirv.ID) bool { return d.forwards[id] }) {
		d.out.ForwardResult(op, d.void(), id, operands...)
	} else {
		d.out.Result(op.In(d.set), d.void(), id, operands...)
	}
}

func (d *definer) describe(t task) {
	switch n := d.m.Node(t.node); {
	case t.role == template:
		d.template(t.node, n)
	case n.Kind == ir.DIFile:
		d.sourceWithText(t.node)
	case n.Kind == ir.DICompileUnit:
		d.compileUnit(n)
	case n.Kind == ir.DISubprogram:
		d.function(t, n)
	case n.Kind == ir.DILocation:
		d.defineInlinedAt(n)
	case n.Kind == ir.DILocalVariable:
		d.localVariable(n)
	case n.Kind == ir.DIGlobalVariable:
		d.globalVariable(t.node, n)
	case n.Kind == ir.DIImportedEntity:
		d.importedEntity(n)
	case isBlock(n):
		d.lexicalBlock(n)
	case isMember(n):
		d.member(t.node, n)
	default:
		d.describeType(t, n)
	}
}
