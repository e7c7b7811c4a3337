package emit

import "github.com/llspv/llspv/internal/spirv"

// auxData is the chunks of module-level instructions that keep attributes and metadata.
func (e *emitter) auxData() []*spirv.Chunk { return nil }
