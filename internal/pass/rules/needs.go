package rules

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// need is what a result or one operand must be. A plural is a scalar or a vector.
type need uint8

type needs []need

const (
	none need = iota
	value
	concrete
	same
	previous
	component

	truth
	truths
	integer
	integers
	word
	words
	size
	ballot
	wordPair
	float
	floats
	storedFloats // may be bfloat, though the target cannot compute in it
	singles
	number
	numbers
	plain
	scalar
	vector
	constant
	constantWord

	pointer
	readable
	writable
	generic
	function
	ndRange

	image
	sampledImage
	sampler
	event
	deviceEvent
	queue
	reserveID
	pipe
	readPipe
	writePipe
	pipeStorage
	namedBarrier
	taskSequence
	matrix
	handle
	motion
)

var descriptions = [...]string{
	none: "void", value: "a value", concrete: "made of numbers and pointers", same: "of the result's type",
	previous: "of the type of the one before", component: "of the type of the result's components",
	truth: "a bool", truths: "a bool or a vector of them", integer: "an integer", integers: "an integer or a vector of them",
	word: "an i32", words: "an i32 or a vector of them", size: "an integer as wide as a pointer", ballot: "<4 x i32>", wordPair: "<2 x i32>",
	float: "a half, a float or a double", floats: "a half, a float, a double, or a vector of them",
	storedFloats: "a floating-point number or a vector of them", singles: "a float or a vector of them",
	number: "a number", numbers: "a number or a vector of them", plain: "a number, a bool, or a vector of them", scalar: "a number or a bool", vector: "a vector",
	constant: "a constant integer", constantWord: "a constant i32",
	pointer: "a pointer", readable: "a pointer to data", writable: "a pointer to memory that can be written", generic: "a generic pointer",
	function: "a function", ndRange: "an ND-range",
	image: "an image", sampledImage: "a sampled image", sampler: "a sampler", event: "an event", deviceEvent: "a device event",
	queue: "a queue", reserveID: "a reservation", pipe: "a pipe", readPipe: "a pipe that is read", writePipe: "a pipe that is written",
	pipeStorage: "a pipe's storage", namedBarrier: "a named barrier", taskSequence: "a task sequence", matrix: "a cooperative matrix",
	handle: "a handle", motion: "an integer, a vector of them, or a handle",
}

// handleTypes are the instructions that declare the types of the needs that are no more than a handle.
var handleTypes = [...]spirv.Op{sampler: spirv.OpTypeSampler, event: spirv.OpTypeEvent, deviceEvent: spirv.OpTypeDeviceEvent,
	queue: spirv.OpTypeQueue, reserveID: spirv.OpTypeReserveId, pipeStorage: spirv.OpTypePipeStorage,
	namedBarrier: spirv.OpTypeNamedBarrier, taskSequence: spirv.OpTypeTaskSequenceALTERA}

// The access qualifiers of a pipe.
const readOnly, writeOnly = 0, 1

// meets reports whether argument i, or the result, is what n asks for.
func (c *Checker) meets(i int, n need) bool {
	x, t := c.x, c.typeAt(i)
	info, lane := x.Info(t), x.Scalar(t)
	isInteger, isFloat := x.Kind(lane) == ir.KindInt && lane != ir.I1, x.Kind(lane) == ir.KindFloat
	computes := isFloat && (lane != ir.BFloat || c.t.HasBFloatArithmetic())
	switch n {
	case none:
		return t == ir.Void
	case value:
		return info.Kind.IsData() && info.Traits&ir.Unsized == 0
	case concrete:
		return info.Kind.IsData() && info.Traits&(ir.Unsized|ir.HasBool|ir.HasHandle) == 0
	case same:
		return t == c.result()
	case previous:
		return t == c.typeAt(i-1)
	case component:
		return t == x.Scalar(c.result())
	case truth:
		return t == ir.I1
	case truths:
		return lane == ir.I1
	case integer:
		return isInteger && t == lane
	case integers:
		return isInteger
	case word:
		return t == ir.I32
	case words:
		return lane == ir.I32
	case size:
		return t == x.SizeType()
	case ballot:
		return lane == ir.I32 && x.Lanes(t) == 4
	case wordPair:
		return lane == ir.I32 && x.Lanes(t) == 2
	case float:
		return computes && t == lane
	case floats:
		return computes
	case storedFloats:
		return isFloat
	case singles:
		return lane == ir.Float
	case number:
		return (isInteger || computes) && t == lane
	case numbers:
		return isInteger || computes
	case plain:
		return isInteger || computes || lane == ir.I1
	case scalar:
		return info.Kind == ir.KindInt || info.Kind == ir.KindFloat
	case vector:
		return info.Kind == ir.KindVector && x.Kind(lane) != ir.KindPointer
	case constant:
		return isInteger && t == lane && c.isConstant(i)
	case constantWord:
		return t == ir.I32 && c.isConstant(i)
	case pointer:
		return info.Kind == ir.KindPointer
	case readable:
		return info.Kind == ir.KindPointer && info.Space != target.Code
	case writable:
		return info.Kind == ir.KindPointer && target.IsWritable(info.Space)
	case generic:
		return info.Kind == ir.KindPointer && info.Space == target.Generic
	case function:
		return x.FuncOf(c.args[i]) != nil
	case ndRange: // The translator has always passed it by pointer too.
		return info.Kind == ir.KindStruct || info.Kind == ir.KindPointer
	case image:
		_, ok := abi.ImageOf(x.Module, t)
		return ok
	case sampledImage:
		_, ok := c.imageIn(t)
		return ok && info.Name == abi.SampledImageType
	case pipe, readPipe, writePipe:
		return x.IsTarget(t, abi.PipeType) && len(info.Ints) == 1 &&
			(info.Ints[0] == readOnly && n != writePipe || info.Ints[0] == writeOnly && n != readPipe)
	case matrix:
		_, ok := c.matrixOf(t)
		return ok
	case handle:
		return info.Kind == ir.KindTarget
	case motion:
		return isInteger || lane == ir.I1 || info.Kind == ir.KindTarget
	}
	return abi.DeclaredBy(x.Module, t) == handleTypes[n]
}

// isConstant reports whether argument i becomes a constant or a specialization constant.
func (c *Checker) isConstant(i int) bool {
	v := c.args[i]
	if v.IsLocal() {
		in := &c.f.Insts[v]
		return in.Op == ir.SPIRV && in.SPIRV() == spirv.OpSpecConstant && c.f.Attachments(v) == nil
	}
	return v.IsConst() && c.x.Const(v).Holds == 0 && !c.x.IsUndef(v)
}
