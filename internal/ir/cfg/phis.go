package cfg

import "github.com/llspv/llspv/internal/ir"

// RemoveTrivialPhis replaces each phi that can only be one value by that value. The graph must be f's.
func (g *Graph) RemoveTrivialPhis(b *ir.Builder, f *ir.Func) {
	var pending []ir.Value
	for _, block := range f.Order {
		pending = append(pending, f.Phis(block)...)
	}
	if len(pending) == 0 {
		return
	}
	home := Homes(f)
	users := map[ir.Value][]ir.Value{}
	for _, phi := range pending {
		for _, arg := range f.Operands(phi) {
			if arg.IsLocal() && f.Insts[arg].Op == ir.Phi {
				users[arg] = append(users[arg], phi)
			}
		}
	}
	var replaced ir.Replacements
	queued := make([]bool, len(f.Insts))
	for _, phi := range pending {
		queued[phi] = true
	}
	for i := 0; i < len(pending); i++ {
		phi := pending[i]
		queued[phi] = false
		only, hasUndef := soleOperand(b, f, phi, &replaced)
		// An undefined operand can be any value, provided that the value is there to be had.
		if only == 0 || hasUndef && only.IsLocal() && f.Insts[only].Op != ir.Param &&
			(home[only] == home[phi] || !g.Dominates(home[only], home[phi])) {
			continue
		}
		replaced.Set(phi, only)
		for _, user := range users[phi] {
			if !queued[user] && replaced.Of(user) == user {
				queued[user], pending = true, append(pending, user)
			}
		}
		if only.IsLocal() && f.Insts[only].Op == ir.Phi {
			b.Charge(f.Pos, uint64(len(users[phi]))/16)
			users[only] = append(users[only], users[phi]...)
		}
		delete(users, phi)
	}
	replaced.Apply(f)
}

// soleOperand is the one value, other than itself and undef, that a phi takes; zero if there are more.
func soleOperand(b *ir.Builder, f *ir.Func, phi ir.Value, replaced *ir.Replacements) (only ir.Value, hasUndef bool) {
	args := f.Operands(phi)
	for i := 0; i < len(args); i += 2 {
		switch arg := replaced.Of(args[i]); {
		case arg == phi || arg == only:
		case b.IsUndef(arg):
			hasUndef = true
		case only != 0:
			return 0, false
		default:
			only = arg
		}
	}
	if only == 0 {
		only = b.Undef(f.Insts[phi].Type)
	}
	return only, hasUndef
}

// Homes gives the block of each instruction of f.
func Homes(f *ir.Func) []ir.Block {
	home := make([]ir.Block, len(f.Insts))
	for _, block := range f.Order {
		for _, v := range f.Blocks[block].Insts {
			home[v] = block
		}
	}
	for _, param := range f.Params {
		home[param] = f.Order[0]
	}
	return home
}
