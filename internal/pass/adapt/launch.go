package adapt

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// AMDGPU code loads the sizes of its launch from two tables in memory. Each such load becomes a read of built-ins.

// launchTable is one call that gives a table's address.
type launchTable struct {
	callee string
	fields []launchField
}

// launchField is a number of so many bytes, or one for each dimension. It is zero if it has no work-item function.
type launchField struct {
	offset, bytes, count uint64
	function             string
}

var (
	dispatchPacket = [...]launchField{{2, 2, 1, "work_dim"}, {4, 2, 3, "local_size"}, {10, 2, 1, ""}, {12, 4, 3, "global_size"}}
	// All blocks are whole, so the remainders are zero.
	implicitArguments = [...]launchField{{0, 4, 3, "num_groups"}, {12, 2, 3, "local_size"}, {18, 2, 3, ""},
		{40, 8, 3, "global_offset"}, {64, 2, 1, "work_dim"}}
	// These are the implicit arguments before version 5 of the code object.
	oldImplicitArguments = [...]launchField{{0, 8, 3, "global_offset"}}
)

// launchDepth is how many offsets, casts and choices may lie between a table and a load.
const launchDepth = 8

// launchPointer stands in for the address until its loads are gone.
func (c *call) launchPointer(isPacket bool) ir.Value {
	table := &launchTable{c.name, implicitArguments[:]}
	if version := max(c.flags["amdhsa_code_object_version"], c.flags["amdgpu_code_object_version"]); isPacket {
		table.fields = dispatchPacket[:]
	} else if version != 0 && version < 500 {
		table.fields = oldImplicitArguments[:]
	}
	if c.launch == nil {
		c.launch = map[ir.Value]*launchTable{}
	}
	pointer := c.Emit(ir.Inst{Op: ir.Freeze, Type: c.result}, c.Zero(c.result))
	c.launch[pointer] = table
	return pointer
}

// loadOfLaunch is the value of type t that lies so many bytes after pointer, or zero if that is in no table.
func (b *body) loadOfLaunch(t ir.Type, pointer ir.Value, offset uint64, depth int) ir.Value {
	if !pointer.IsLocal() || depth == 0 || !b.Scalar(t).IsStandardInt() {
		return 0
	}
	if table := b.launch[pointer]; table != nil {
		return b.Build(t, func(i int) ir.Value {
			return b.readLaunch(table, b.Scalar(t), offset+uint64(i)*b.StoreSize(b.Scalar(t)))
		})
	}
	in, args := b.F.Insts[pointer], b.F.Operands(pointer)
	switch in.Op {
	case ir.Bitcast, ir.AddrSpaceCast:
		return b.loadOfLaunch(t, args[0], offset, depth-1)
	case ir.GEP:
		if added, known := b.ConstantOffset(in.Elem(), args[1:]); known {
			return b.loadOfLaunch(t, args[0], offset+added, depth-1)
		}
	case ir.Select: // between the tables of two versions
		if yes := b.loadOfLaunch(t, args[1], offset, depth/2); yes != 0 {
			if no := b.loadOfLaunch(t, args[2], offset, depth/2); no != 0 {
				return b.Select(args[0], yes, no)
			}
		}
	}
	return 0
}

// readLaunch puts an integer together from the fields that it overlaps.
func (b *body) readLaunch(table *launchTable, t ir.Type, offset uint64) ir.Value {
	value := b.Zero(t)
	for done := uint64(0); done < b.StoreSize(t); {
		field, within := b.launchField(table, offset+done)
		part := b.Fit(b.With(ir.LShr, field, int64(8*within)), t)
		value, done = b.Or(value, b.With(ir.Shl, part, int64(8*done))), done+b.StoreSize(b.TypeOf(field))-within
	}
	return value
}

// launchField gives the number that holds a byte, and that byte's place in it.
func (b *body) launchField(table *launchTable, offset uint64) (value ir.Value, within uint64) {
	for _, field := range table.fields {
		if from := offset - field.offset; from < field.bytes*field.count {
			t := b.IntType(uint32(8 * field.bytes))
			switch {
			case field.function == "":
				value = b.Zero(t)
			case field.count == 1:
				value = b.workItem(field.function, t)
			default:
				value = b.workItem(field.function, t, b.Word(uint32(from/field.bytes)))
			}
			return value, from % field.bytes
		}
	}
	diag.Refuse(b.Pos, "byte %d of what %s points to has no meaning in SPIR-V", int64(offset), table.callee)
	return 0, 0
}

// checkLaunchIsRead comes after dead code has gone.
func (b *body) checkLaunchIsRead() {
	if b.launch == nil {
		return
	}
	for v, in := range b.F.All {
		if table := b.launch[v]; table != nil {
			diag.Refuse(in.Pos, "%s has no form in SPIR-V, except for loads of the launch's sizes at constant offsets", table.callee)
		}
	}
}
