package ir

// Stage is a shader's stage, by HLSL's name. One that is not listed here is kept for the error about it.
type Stage string

const (
	NoStage      Stage = ""
	ComputeStage Stage = "compute"
	VertexStage  Stage = "vertex"
	PixelStage   Stage = "pixel"
)

// Entry describes a shader's entry point.
type Entry struct {
	Stage Stage
	// GroupSize has a zero if the source gives no valid one.
	GroupSize [3]uint32
	// Reconverges asks for maximal reconvergence.
	Reconverges bool
}

// IsEntry reports whether f is a kernel or a shader's entry point.
func (f *Func) IsEntry() bool { return f.Defined && (f.Kernel || f.Entry.Stage != NoStage) }
