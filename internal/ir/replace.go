package ir

// Replacements maps instructions to the values that take their place, which may be replaced in turn.
// It is for passes that do not meet definitions before their uses, as Rewrite does.
type Replacements struct{ with []Value }

func (r *Replacements) Set(v, with Value) {
	if int(v) >= len(r.with) {
		r.with = append(r.with, make([]Value, int(v)+1-len(r.with))...)
	}
	r.with[v] = with
}

func (r *Replacements) has(v Value) bool { return int(v) < len(r.with) && r.with[v] != 0 }

// Of is what stands for v in the end.
func (r *Replacements) Of(v Value) Value {
	last := v
	for r.has(last) {
		last = r.with[last]
	}
	for v != last {
		v, r.with[v] = r.with[v], last
	}
	return last
}

// Apply removes the replaced instructions from f, and changes their uses.
func (r *Replacements) Apply(f *Func) {
	if len(r.with) == 0 {
		return
	}
	f.Filter(func(v Value, in *Inst) bool {
		args := f.Args(in)
		for i, arg := range args {
			args[i] = r.Of(arg)
		}
		return !r.has(v)
	})
}
