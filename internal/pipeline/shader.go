package pipeline

import "slices"

// shaderStages must set compilation.typed in the stage that gives pointers their pointees.
func shaderStages() []stage { return slices.Concat(readStages, legalStages(), emitStages) }
