package emit

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// appendMemoryOperands adds those of a load or a store, whose address is the first of the words.
func (e *emitter) appendMemoryOperands(words []spirv.Word, v ir.Value, in *ir.Inst) []spirv.Word {
	at, mask := len(words), spirv.Word(0)
	words = append(words, 0)
	if in.Flags&ir.Volatile != 0 {
		mask = spirv.AccessVolatile
	}
	if in.Align != 0 && (e.t.IsPhysical() || e.t.DeviceAddresses) {
		mask, words = mask|spirv.AccessAligned, spirv.AppendLiteral(words, uint32(in.Align.Bytes()))
	}
	if in.Scope != 0 && e.t.IsVulkan() {
		mask, words = e.appendCoherence(mask, words, in)
	}
	if attached := e.f.Attachments(v); attached != nil {
		if attached.Find("nontemporal") != 0 {
			mask |= spirv.AccessNontemporal
		}
		for _, kind := range &abi.AliasKinds {
			if list := e.aliasList(attached.Find(kind.Name)); list != 0 {
				mask, words = mask|kind.Access, append(words, list)
			}
		}
		args, t := e.f.Args(in), in.Type
		if in.Op == ir.Store {
			t = e.typeOf(args[0])
		}
		if last := len(args) - 1; !e.IsPointer(t) {
			words[0] = e.cacheControlled(words[0], e.pointerLike(args[last], t), last, attached)
		}
	}
	words[at] = mask
	if mask == 0 {
		return words[:at]
	}
	return words
}

// cacheControlled is a copy of the pointer of type t with the cache controls that an instruction
// has for that operand, or the pointer itself if it has none. Each control ends in its operand's number.
func (e *emitter) cacheControlled(pointer spirv.ID, t ir.Type, operand int, attached ir.Attachments) spirv.ID {
	controlled := pointer
	for ref := range e.decorationList(attached.Find(abi.CacheControls)).Elements {
		n := e.Node(ref)
		if n.Len() < 2 || e.numberAt(ref, n.Len()-1) != uint32(operand) || e.t.IsVulkan() || !e.t.Has(spirv.CapCacheControlsINTEL) {
			continue
		}
		if controlled == pointer {
			controlled = e.w.NewID()
			operands := []spirv.Word{e.typeID(e.Pointee(t)), pointer, e.wordID(0)}
			if !e.untyped {
				operands = operands[1:]
			}
			e.w.Result(chainOp(true, false, e.untyped), e.valueType(t), controlled, operands...)
		}
		e.decorateAsListed(decorated{e.w.Open(), controlled, spirv.OpPtrAccessChain, t}, n, n.Len()-1)
	}
	return controlled
}

// decorateAliasing is for the instructions that touch memory and have no memory operands.
func (e *emitter) decorateAliasing(id spirv.ID, op spirv.Op, attached ir.Attachments) {
	for _, kind := range &abi.AliasKinds {
		// OpDecorateId came with SPIR-V 1.2.
		if op != spirv.OpFunctionCall && op.Info().Class != spirv.ClassAtomic || e.t.Ceiling < 2 {
			return
		}
		if list := e.aliasList(attached.Find(kind.Name)); list != 0 {
			e.w.Decorate(id, kind.Decoration, list)
		}
	}
}

// aliasList declares a list of scopes, each a node with its domain second. It is zero if that cannot be done.
func (e *emitter) aliasList(list ir.Meta) spirv.ID {
	if list == 0 || e.t.IsVulkan() || !e.t.Has(spirv.CapMemoryAccessAliasingINTEL) {
		return 0
	}
	return remember(&e.aliasLists, list, func() spirv.ID { return e.declareAliasList(list) })
}

func (e *emitter) declareAliasList(list ir.Meta) spirv.ID {
	var scopes []spirv.ID
	for scope := range e.Node(list).Elements {
		domain := e.Node(scope).At(1)
		if !domain.IsNode() {
			return 0
		}
		domainID := e.w.DeclareDraft(&spirv.Draft{Key: spirv.Key(domain)}, spirv.OpAliasDomainDeclINTEL, 0)
		scopes = append(scopes, e.w.DeclareDraft(&spirv.Draft{Key: spirv.Key(scope)}, spirv.OpAliasScopeDeclINTEL, 0, domainID))
	}
	if len(scopes) == 0 || len(scopes) > spirv.MaxWords-2 {
		return 0
	}
	return e.w.Declare(spirv.OpAliasScopeListDeclINTEL, 0, scopes...)
}
