package logical

import "github.com/llspv/llspv/internal/ir"

// row is the size in bytes that a constant buffer aligns its arrays and structs to.
const row = 16

// isStandardUniform reports whether a shape keeps to the layout that every device has for uniform buffers.
// HLSL's own differs: it lets a member start in the last row of an array or a struct.
func (m *module) isStandardUniform(s *shape) bool {
	if known, ok := m.standard[s]; ok {
		return known
	}
	fits := true
	if s.elem != nil && m.isAggregate(s) {
		fits = (s.length == 1 || s.stride%m.uniformAlign(s) == 0) && m.isStandardUniform(s.elem)
	}
	var end int64
	for _, f := range s.fields {
		fits = fits && f.offset >= end && m.isStandardUniform(f.shape)
		end = f.offset + f.size
		switch align := m.uniformAlign(f.shape); {
		case m.isAggregate(f.shape):
			fits, end = fits && f.offset%align == 0, int64(ir.AlignUp(uint64(end), uint64(align)))
		case f.elem == nil:
			fits = fits && f.offset%f.widths == 0
		default: // a vector lies within a row, or starts one
			end = f.offset + f.length*f.stride
			fits = fits && f.offset%f.widths == 0 && (f.offset%row == 0 || f.offset/row == (end-1)/row)
		}
	}
	m.standard[s] = fits
	return fits
}

func (m *module) isAggregate(s *shape) bool {
	return s.fields != nil || s.elem != nil && m.Kind(s.t) != ir.KindVector
}

// uniformAlign is that of an array or a struct: a row, or two for the sake of a long vector of 64 bits.
func (m *module) uniformAlign(s *shape) int64 {
	if s.wide {
		return 2 * row
	}
	return row
}

// rowsShape is that of a matrix among a stage's inputs and outputs. Each row takes a Location, where each
// element of a plain array would. The IR has only the number of elements, so the rows are the longest that fit.
func (m *module) rowsShape(lane *shape, lanes int64) shape {
	columns := int64(4)
	for lanes%columns != 0 {
		columns--
	}
	each := m.vectorShape(m.Vector(uint64(columns), lane.t), implicit)
	each.size = columns * lane.size
	return m.arrayShape(&each, lanes/columns, each.size, implicit)
}
