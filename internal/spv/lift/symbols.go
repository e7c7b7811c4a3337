package lift

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// symbols keeps names apart: SPIR-V's need not be unique, and LLVM's must.
type symbols struct {
	// shared has the kernels, and what is imported or exported.
	shared  map[string]*ir.Global
	structs map[string]int
	// unshared has the rest, whose names are only wishes until all of the others are known.
	unshared []*ir.Global
	// dropped has the entry points whose place the function that they call has taken.
	dropped map[spirv.ID]bool
}

func newSymbols() symbols {
	return symbols{shared: map[string]*ir.Global{}, structs: map[string]int{}, dropped: map[spirv.ID]bool{}}
}

// linkageOf reads an id's LinkageAttributes. Without them it is internal, and has its OpName.
func (s *skeleton) linkageOf(id spirv.ID) (name string, linkage ir.Linkage, imported bool) {
	operands, ok := s.decorationOf(id, spirv.DecorationLinkageAttributes)
	if !ok {
		return s.nameOf(id), ir.Internal, false
	}
	name, operands = spirv.Text(operands)
	switch operands[0] {
	case spirv.LinkageExport, spirv.LinkageImport:
		return name, ir.External, operands[0] == spirv.LinkageImport
	case spirv.LinkageLinkOnceODR:
		return name, ir.LinkOnceODR, false
	}
	return name, ir.Weak, false
}

// newGlobal makes a global. One whose name another has taken for linking becomes internal.
func (s *skeleton) newGlobal(name string, linkage ir.Linkage, space uint32) *ir.Global {
	g := s.NewGlobal(name, space)
	if linkage.IsLocal() || s.shared[name] != nil {
		g.Linkage, s.unshared = ir.Internal, append(s.unshared, g)
	} else {
		g.Linkage, s.shared[name] = linkage, g
	}
	return g
}

// unreserved keeps a name from meaning something to LLVM.
func unreserved(name string) string {
	if strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, "\x01") {
		return abi.TypePrefix + name
	}
	return name
}

func (s *skeleton) nameLocals() {
	taken := make(map[string]int, len(s.shared)+len(s.unshared))
	for name := range s.shared {
		taken[name] = 0
	}
	for _, g := range s.unshared {
		// A function named after a builtin may well hold the instruction that becomes a call of that builtin.
		if _, isTaken := taken[g.Name]; !isTaken && g.Func != nil && strings.Contains(g.Name, "__spirv_") {
			taken[g.Name] = 0
		}
		if g.Name != "" {
			g.Name = uniqueName(taken, g.Name)
		}
	}
}

// variableOperands are the type that the variable at hand holds, and its initializer or zero.
func (r *reader) variableOperands() (held, initializer spirv.ID) {
	args := r.in.Args[1:]
	held = r.pointeeID(r.in.Type)
	if r.in.Op == spirv.OpUntypedVariableKHR && len(args) > 0 {
		held, args = args[0], args[1:]
	}
	if len(args) > 0 {
		initializer = args[0]
	}
	r.expect(held != 0 && r.Space(r.typ(r.in.Type)) == r.space(r.in.Args[0]))
	return held, initializer
}

// builtInOf is the built-in that a variable is, by its decoration or by the name that it is imported under.
func (s *skeleton) builtInOf(id spirv.ID) (spirv.BuiltIn, bool) {
	if operands, ok := s.decorationOf(id, spirv.DecorationBuiltIn); ok {
		return spirv.BuiltIn(operands[0]), true
	}
	name, _, imported := s.linkageOf(id)
	which, ok := abi.VariableNamed(name)
	return which, ok && imported
}

func (s *skeleton) globalVariable() {
	id, storage := s.in.Result, spirv.StorageClass(s.in.Args[0])
	held, initializer := s.variableOperands()
	name, linkage, imported := s.linkageOf(id)
	which, isBuiltInVariable := s.builtInOf(id)
	switch {
	case isBuiltInVariable && !s.options.BuiltInGlobals:
		s.expect(s.Scalar(s.typ(held)).IsNumber())
		s.set(isBuiltIn, uint32(which))
		return
	case isBuiltInVariable:
		name, linkage, imported = builtInName(which), ir.External, true
	case initializer != 0 && s.code.Def(initializer).Op == spirv.OpConstantSampler:
		return // only loads can name it; see loadSampler
	}
	name, pointer := unreserved(name), s.typ(s.in.Type)
	if known := s.shared[name]; known != nil && !linkage.IsLocal() && (imported || !known.IsDefinition()) {
		if known.Func != nil || s.Const(known.Value).Type != pointer {
			s.fail("the name %q is for two things that cannot be the same", name)
		}
		if !imported {
			known.Linkage = linkage
			s.describeVariable(known, storage, held, initializer, false)
		}
		s.set(isConstant, uint32(known.Value))
		return
	}
	g := s.newGlobal(name, linkage, s.Space(pointer))
	s.describeVariable(g, storage, held, initializer, imported)
	g.Constant = g.Constant || isBuiltInVariable
	s.Globals = append(s.Globals, g)
	s.set(isConstant, uint32(g.Value))
}

func (s *skeleton) describeVariable(g *ir.Global, storage spirv.StorageClass, held, initializer spirv.ID, imported bool) {
	id := s.in.Result
	g.Type, g.Align, g.Attached = s.typ(held), s.alignment(id), s.otherDecorations(id)
	g.Constant = storage == spirv.StorageUniformConstant || s.has(id, spirv.DecorationConstant) && storage != spirv.StorageWorkgroup
	switch {
	case imported:
	case initializer != 0:
		g.Init = s.initializer(initializer)
	case storage == spirv.StorageCrossWorkgroup && s.hasZero(s.valueType(held)):
		g.Init = s.Zero(g.Type)
	default:
		g.Init = s.Undef(s.valueType(held))
	}
}

// initializer is constantOf for a variable, which can hold specialization constants that stay open.
func (s *skeleton) initializer(id spirv.ID) ir.Value {
	outer, def := s.in, s.code.Def(id)
	if s.entry(id).role != isComputed || def.Op != spirv.OpSpecConstant && def.Op != spirv.OpSpecConstantComposite || s.isMatrix(s.typ(def.Type)) {
		return s.notAssembly(s.constantOf(id))
	}
	t := s.typ(def.Type)
	s.in = def
	if def.Op == spirv.OpSpecConstant {
		specID, _ := s.decorationOf(id, spirv.DecorationSpecId)
		preset := s.scalar(t)
		s.in = outer
		return s.Specialized(uint32(specID[0]), preset)
	}
	ids := s.constituents(t)
	s.in = outer
	return s.byMember(t, func(i uint64) ir.Value {
		member := s.initializer(ids[i])
		s.expect(s.Const(member).Type == s.Info(t).Member(i))
		return member
	})
}

// loadSampler is the value of a variable that holds a constant sampler, which LLVM cannot initialize; or else zero.
func (r *reader) loadSampler(pointer spirv.ID) ir.Value {
	def := r.code.Def(pointer)
	if def.Op != spirv.OpVariable || len(def.Args) < 2 || r.entry(pointer).role != noRole || r.isLocal(pointer) {
		return 0
	}
	return r.value(def.Args[1])
}
