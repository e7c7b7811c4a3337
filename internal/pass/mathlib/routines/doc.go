// Package routines is the source of the math library: OpenCL's functions, to OpenCL's accuracy, on what Vulkan promises.
// The product does not import it. Command gen turns it into IR, and its tests run it natively.
//
// # What it counts on
//
// Sums, products and conversions round to the nearest and keep NaN, infinities and the sign of zero. All else is in
// device.go. So:
//   - A comparison of floats means something only if both are finite. Tests that may meet others go by the bits.
//   - Any operation may flush a denormal. One that must not be lost is taken apart by its bits.
//   - There is no operator for division, and no integer of 64 bits.
//
// # The part of Go that it uses
//
// An exported function becomes a function of the IR, once for each type if it is generic. Any other is expanded where
// it is called. Both arms of an if or a switch are computed, and one is selected, unless the condition is marked with
// rarely; an arm either ends in a return or has none. A range is unrolled, and "for condition" is a loop.
// Structs, arrays and slices are values. A shift by 32 or more has no meaning.
package routines
