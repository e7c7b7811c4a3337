package ir

// Value is an operand. Its top three bits say which kind; zero is none.
type Value uint32

// Block is an index into Func.Blocks.
type Block uint32

const (
	// A local value is an index into Func.Insts, and has no tag.
	tagConst   Value = 1 << 29
	tagBlock   Value = 2 << 29
	tagLiteral Value = 3 << 29
	tagMeta    Value = 4 << 29
	tagForward Value = 5 << 29
	tagMask    Value = 7 << 29

	MaxLiteral = 1<<29 - 1
	// UndefLane is a lane of a shuffle whose value is poison.
	UndefLane = MaxLiteral
)

func (v Value) IsLocal() bool   { return v-1 < tagConst-1 }
func (v Value) IsConst() bool   { return v&tagMask == tagConst }
func (v Value) IsBlock() bool   { return v&tagMask == tagBlock }
func (v Value) IsLiteral() bool { return v&tagMask == tagLiteral }
func (v Value) IsMeta() bool    { return v&tagMask == tagMeta }

// Index numbers the values of one kind densely, for side tables.
func (v Value) Index() uint32 { return uint32(v &^ tagMask) }
func (v Value) Block() Block  { return Block(v &^ tagMask) }
func (v Value) Meta() Meta    { return Meta(v &^ tagMask) }

func (b Block) Value() Value { return tagBlock | Value(b) }
func (m Meta) Value() Value  { return tagMeta | Value(m) }

// Literal is an index of extractvalue or insertvalue, or a lane of a shuffle. Its Index is n.
func Literal(n uint32) Value { return tagLiteral | Value(n) }

// Forward stands, while a function is being read, for a value that is defined further on. Its Index is n.
func Forward(n uint32) Value    { return tagForward | Value(n) }
func (v Value) IsForward() bool { return v&tagMask == tagForward }

// ResolveForward replaces each Forward operand of f.
func (f *Func) ResolveForward(resolve func(n uint32) Value) {
	for i, v := range f.pool {
		if v.IsForward() {
			f.pool[i] = resolve(v.Index())
		}
	}
}
