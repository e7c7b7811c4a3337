// Package amdhsa gives a module for spirv64-amd-amdhsa the conventions that llc follows there.
//
// Such a module is no portable one: AMD's runtime turns it back into LLVM IR for the GPU that it finds, and these
// conventions carry what SPIR-V has no form for.
package amdhsa

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Prepare comes before the bodies are read. An AMD GPU has modes for its floats, so the intrinsics for those,
// which mean nothing to other targets, are left to the runtime like its own.
func Prepare(m *ir.Module) {
	for _, f := range m.Funcs {
		if hasPrefix(f.Name, "llvm.get.fp", "llvm.set.fp", "llvm.reset.fp", "llvm.get.rounding", "llvm.set.rounding") {
			f.Intrinsic = 0
		}
	}
}

// Run needs all bodies.
func Run(b *ir.Builder, t *target.Target) {
	for _, g := range b.Globals {
		b.Pos = g.Pos
		variable(b.Interner, t, g)
	}
	p := predicates{ids: map[string]uint32{}}
	for _, f := range b.Funcs {
		if f.Defined {
			b.Poll()
			b.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value { return p.call(b, v, in) })
		}
	}
	b.ListDeclared()
	if len(p.table) > 0 {
		b.AddVariable("llvm.amdgcn.feature.predicate.ids", target.Global, b.Bytes(p.table)).Constant = true
	}
}

func variable(x *ir.Interner, t *target.Target, g *ir.Global) {
	info := x.Info(g.Type)
	isEmpty := info.Kind == ir.KindArray && info.Len == 0
	switch {
	case isEmpty && g.Init == 0 && x.Space(x.Const(g.Value).Type) == target.Local:
		g.Type = x.Array(math.MaxUint32, info.Elem) // its length is given at the launch
	case isEmpty && abi.IsAMDRecord(g.Name):
		g.Type = x.Array(1, info.Elem)
		g.Init = x.Zero(g.Type)
	case g.ExternallyInitialized && t.Has(spirv.CapGlobalVariableHostAccessINTEL):
		const readWrite = 3
		g.Attached = append(g.Attached, abi.Decoration(x, spirv.DecorationHostAccessINTEL, ir.MetaOf(x.Word(readWrite)), x.MetaString(g.Name)))
	}
}

// predicates numbers the tests of the processor. Each is a specialization constant, which the runtime finds by name.
type predicates struct {
	ids map[string]uint32
	// table has "NAME ID" and a NUL for each.
	table []byte
}

// unnumbered is the id that clang leaves to the compiler.
const unnumbered = math.MaxUint32

func (p *predicates) call(b *ir.Builder, v ir.Value, in *ir.Inst) ir.Value {
	args := b.F.Args(in)
	switch {
	case in.Op == ir.CallIntrinsic && in.Intrinsic().String() == "spv.named.boolean.spec.constant":
		id := args[0]
		if id == b.Word(unnumbered) && len(args) > 2 && args[2].IsMeta() {
			id = p.id(b, args[2].Meta())
		}
		return b.Do(spirv.OpSpecConstant, ir.I1, id, args[1])
	case in.Op != ir.Call:
	case b.F.Attachments(v).Find(ir.PredicateKind) != 0 && len(args) > 1 && args[1] == b.Word(unnumbered):
		// Before the intrinsic, clang called __spirv_SpecConstant and attached the name.
		args[1] = p.id(b, b.F.Attachments(v).Find(ir.PredicateKind))
	default:
		if callee := b.FuncOf(args[0]); callee != nil && isLeftToRuntime(callee.Name) {
			args[0] = imported(b.Interner, callee).Value
		}
	}
	return v
}

func (p *predicates) id(b *ir.Builder, list ir.Meta) ir.Value {
	name := b.Text(b.Node(list).At(0))
	id, known := p.ids[name]
	if !known {
		id = uint32(len(p.ids))
		p.ids[name], p.table = id, append(p.table, name+" "+strconv.Itoa(int(id))+"\x00"...)
	}
	return b.Word(id)
}

// isLeftToRuntime reports whether a function that is still called is an intrinsic that no later pass knows.
func isLeftToRuntime(name string) bool {
	name, ok := strings.CutPrefix(name, "llvm.")
	return ok && !hasPrefix(name, "experimental.constrained.", "instrprof.", "convert.", "fpbuiltin.")
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// imported is the function that stands for an intrinsic, under the name from which the runtime restores it.
func imported(x *ir.Interner, intrinsic *ir.Func) *ir.Func {
	return x.Declare("spirv."+strings.ReplaceAll(intrinsic.Name, ".", "_"), intrinsic.Type, func(f *ir.Func) {
		f.Pos, f.Attrs, f.ResultAttrs = intrinsic.Pos, intrinsic.Attrs, intrinsic.ResultAttrs
		copy(f.ParamAttrs, intrinsic.ParamAttrs)
	})
}
