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

// Widths is a set of widths of floats: the sum of any of 16, 32 and 64.
type Widths uint8

// FloatNeeds are what a function of a shader needs its entry point to ask of the driver.
type FloatNeeds struct {
	// Specials must keep NaN, infinities and the sign of zero, and Rounded must round to the nearest.
	Specials, Rounded Widths
}
