package spirv

// Variables finds the global variables that code names, directly or through initializers and constants.
// No Writer may be at work while it is used.
type Variables struct {
	m      *Module
	wanted func(StorageClass) bool
	// These are by declaration. Whether one leads to a variable is known once it has been seen in any round.
	seen  []uint32
	leads []bool
	round uint32
}

// Variables looks for those of some storage classes.
func (m *Module) Variables(wanted func(StorageClass) bool) *Variables {
	return &Variables{m: m, wanted: wanted, seen: make([]uint32, len(m.decls)), leads: make([]bool, len(m.decls)), round: 1}
}

// Starts are the declarations that a chunk names and that lead to a variable.
func (v *Variables) Starts(c *Chunk) (starts []ID) {
	for _, id := range c.uses {
		if v.reach(id, func(ID) {}) {
			starts = append(starts, id)
		}
	}
	return starts
}

// Append adds each variable that the starts lead to, once.
func (v *Variables) Append(words []Word, starts []ID) []Word {
	v.round++
	for _, id := range starts {
		v.reach(id, func(variable ID) { words = append(words, variable) })
	}
	return words
}

// reach reports whether id leads to a variable, and visits those that this round has not seen.
func (v *Variables) reach(id ID, visit func(ID)) bool {
	if id == Self {
		return false
	}
	index := id & payload
	if seen := v.seen[index]; seen == v.round || seen != 0 && !v.leads[index] {
		return v.leads[index]
	}
	v.seen[index] = v.round
	d := &v.m.decls[index]
	code := v.m.words[d.at:d.names]
	if len(code) == 0 || d.section != sectionTypes {
		return false
	}
	if op := Op(code[0] & 0xFFFF); (op == OpVariable || op == OpUntypedVariableKHR) && v.wanted(StorageClass(code[3])) {
		v.leads[index] = true
		visit(id)
	}
	code.eachDeclared(func(next ID) {
		if v.reach(next, visit) {
			v.leads[index] = true
		}
	})
	return v.leads[index]
}
