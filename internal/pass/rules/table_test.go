package rules

import (
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/spirv"
)

func TestTableRises(t *testing.T) {
	var last spirv.Op
	for _, r := range &table {
		if r.first <= last || r.last != 0 && r.last <= r.first {
			t.Errorf("the rule for %v is out of order", r.first)
		}
		last = max(r.first, r.last)
	}
}

func TestNeedsAgreeWithTheGrammar(t *testing.T) {
	for _, r := range &table {
		most := 0
		for op := r.first; op <= max(r.first, r.last); op++ {
			info := op.Info()
			if info == nil {
				continue
			}
			if info.HasResult() == (r.needs[0] == none) {
				t.Errorf("%v: the grammar and the rule disagree on whether it has a result", op)
			}
			most = max(most, len(slices.DeleteFunc(slices.Clone(operandsOf(info)), func(o spirv.Operand) bool { return o.Kind != spirv.KindIdRef })))
		}
		if len(r.needs) > 1+most {
			t.Errorf("%v has %d needs for %d operands", r.first, len(r.needs)-1, most)
		}
	}
}

func TestEveryInstructionOfTheCoreHasARule(t *testing.T) {
	withoutCall := []spirv.Op{
		// These stand for nothing that is computed.
		spirv.OpNop, spirv.OpUndef, spirv.OpVariable,
		// The IR cannot spell their operands: matrices, and pointers to an image or to a block.
		spirv.OpTranspose, spirv.OpVectorTimesMatrix, spirv.OpMatrixTimesVector, spirv.OpMatrixTimesMatrix, spirv.OpOuterProduct,
		spirv.OpImageTexelPointer, spirv.OpArrayLength,
		// These are for geometry shaders, or reserved.
		spirv.OpEmitVertex, spirv.OpEndPrimitive, spirv.OpEmitStreamVertex, spirv.OpEndStreamPrimitive, spirv.OpImageSparseSampleProjImplicitLod,
		spirv.OpImageSparseSampleProjExplicitLod, spirv.OpImageSparseSampleProjDrefImplicitLod, spirv.OpImageSparseSampleProjDrefExplicitLod,
	}
	for op := range spirv.OpPtrDiff + 1 {
		info := op.Info()
		if info != nil && (info.Class == spirv.ClassOrdinary || info.Class == spirv.ClassAtomic) && Knows(op) == slices.Contains(withoutCall, op) {
			t.Errorf("%v: whether it has a rule is %v", op, Knows(op))
		}
	}
}

func TestEveryNeedHasWords(t *testing.T) {
	if i := slices.Index(descriptions[:], ""); i >= 0 || len(descriptions) != int(motion)+1 {
		t.Errorf("need %d has no description", i)
	}
}
