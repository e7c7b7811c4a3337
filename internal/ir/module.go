// Package ir is a compact form of LLVM IR.
//
// Types, constants, values, blocks and metadata are 32-bit handles. Types and constants are
// interned, so they are equal when their handles are. Several goroutines intern at once, each
// through its own Interner, so a handle's number can differ between runs: never order by it.
//
// Beside LLVM's instructions there are a few that passes make on the way to SPIR-V; see Op.
package ir

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/llspv/llspv/internal/base/diag"
)

// Module is one compilation unit.
type Module struct {
	SourceName, Triple, DataLayout string
	TriplePos                      diag.Pos
	// Producer is the LLVM that wrote the module's bitcode.
	Producer string
	Layout   Layout
	// Globals holds variables and aliases, and Funcs functions, in source order.
	Globals []*Global
	Funcs   []*Func
	Named   []NamedMeta
	// Done cancels the work on the module when it is closed.
	Done <-chan struct{}

	types  pool[TypeInfo]
	consts pool[Const]
	sealed bool
	budget uint64

	metadata metadata

	typeLock sync.Mutex
	simple   map[simpleType]Type
	compound map[string]Type

	constLock  sync.Mutex
	scalars    map[scalarKey]Value
	composites map[string]Value

	warningLock sync.Mutex
	warnings    []*diag.Error

	declared declarations
	spent    atomic.Uint64
}

// NewModule makes an empty module for an input of the given size in bytes.
func NewModule(inputSize int) *Module {
	m := &Module{simple: map[simpleType]Type{}, compound: map[string]Type{}, scalars: map[scalarKey]Value{},
		composites: map[string]Value{}, budget: baseBudget + 2*uint64(inputSize)}
	m.addBasicTypes()
	return m
}

// Warn notes something that the user should know and that does not stop the compile. Any goroutine may call it.
func (m *Module) Warn(warning *diag.Error) {
	m.warningLock.Lock()
	defer m.warningLock.Unlock()
	m.warnings = append(m.warnings, warning)
}

// Warnings are in source order.
func (m *Module) Warnings() []*diag.Error {
	slices.SortFunc(m.warnings, func(a, b *diag.Error) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Message, b.Message))
	})
	return m.warnings
}

// Interner makes types, constants and metadata for one goroutine. Its caches spare it most locking.
type Interner struct {
	*Module
	// Pos is blamed when something made is past a limit.
	Pos diag.Pos

	typeCache   [64]simpleEntry
	scalarCache [512]scalarEntry
	key         []byte
	freeNodes   nodeRange
	nodeOps     []uint64
}

func (m *Module) NewInterner() *Interner { return &Interner{Module: m} }

type Linkage uint8

const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	LinkOnceODR
	Weak
	WeakODR
	Common
	Appending
	ExternWeak
)

var LinkageNames = [...]string{"external", "private", "internal", "available_externally", "linkonce",
	"linkonce_odr", "weak", "weak_odr", "common", "appending", "extern_weak"}

func (l Linkage) IsLocal() bool { return l == Private || l == Internal }

// Global is a variable, an alias or a function.
type Global struct {
	Name string
	Pos  diag.Pos
	// Value is the constant that is its address.
	Value Value
	// Type is that of the contents; for a function, as it was declared.
	Type    Type
	Init    Value // or the aliasee; zero for a declaration
	Align   Align
	Linkage Linkage

	Alias, Constant, Hidden, ThreadLocal, ExternallyInitialized bool
	// Used is set if llvm.used or llvm.compiler.used names it.
	Used bool

	Comdat   *Comdat
	Section  string
	Attached Attachments
	Func     *Func
	// VariableAttrs is nil for most variables.
	VariableAttrs *Attrs
}

// NewGlobal makes a global that is not yet listed in the module.
func (x *Interner) NewGlobal(name string, space uint32) *Global {
	g := &Global{Name: name, Pos: x.Pos}
	x.MoveGlobal(g, space)
	return g
}

// MoveGlobal gives g a new address in the given space. Its uses are the caller's to change.
func (x *Interner) MoveGlobal(g *Global, space uint32) {
	t := x.Pointer(space)
	x.constLock.Lock()
	defer x.constLock.Unlock()
	g.Value = x.addConst(Const{Kind: ConstGlobal, Type: t, Global: g, Holds: HoldsGlobal})
}

// NamedMeta is a module-level list such as !llvm.dbg.cu.
type NamedMeta struct {
	Name  string
	Nodes []Meta
}

// NamedNodes returns the list of that name, and whether the module has it.
func (m *Module) NamedNodes(name string) ([]Meta, bool) {
	for _, named := range m.Named {
		if named.Name == name {
			return named.Nodes, true
		}
	}
	return nil, false
}

// ModuleFlag is the value of an entry in !llvm.module.flags, or null.
func (m *Module) ModuleFlag(name string) Meta {
	flags, _ := m.NamedNodes("llvm.module.flags")
	for _, ref := range flags {
		if flag := m.Node(ref); m.Text(flag.At(1)) == name {
			return flag.At(2)
		}
	}
	return 0
}
