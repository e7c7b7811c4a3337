// Package grow lengthens the buffers that can get very long. The built-in append adds a quarter at a
// time, which leaves four times a buffer's size behind as garbage; doubling leaves as much as it holds.
package grow

// Room returns s with the capacity for count more elements.
func Room[S ~[]T, T any](s S, count int) S {
	if cap(s)-len(s) < count {
		return doubled(s, count)
	}
	return s
}

func doubled[S ~[]T, T any](s S, count int) S {
	const least = 16
	return append(make(S, 0, max(least, 2*cap(s), len(s)+count)), s...)
}

// Append is append for one element.
func Append[S ~[]T, T any](s S, element T) S {
	if len(s) == cap(s) {
		s = doubled(s, 1)
	}
	return append(s, element)
}
