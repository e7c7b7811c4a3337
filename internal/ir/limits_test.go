package ir

import (
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
)

// Small aggregates that make no instruction must still count, or a deep tree of them could not be stopped.
func TestWorkWithoutInstructionsIsCancelled(t *testing.T) {
	b, done := NewModule(0).NewBuilder(), make(chan struct{})
	tree := b.Struct(false)
	for range 20 {
		tree = b.Struct(false, tree, tree)
	}
	close(done)
	b.Done = done
	members := 0
	var build func(t Type) Value
	build = func(t Type) Value {
		members++
		return b.Build(t, func(i int) Value { return build(b.Info(t).Fields[i]) })
	}
	if err := diag.Catch(func() { build(tree) }); err == nil || err.Kind != diag.Cancelled || members > 2000 {
		t.Errorf("got the error %v after %d members", err, members)
	}
}
