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

// At is the place of an entry in a table that is indexed by handle, which it lengthens as needed. Growing moves the other places.
func At[T ~uint32](table *[]T, index uint32) *T {
	if int(index) >= len(*table) {
		lengthen(table, index)
	}
	return &(*table)[index]
}

func lengthen[T ~uint32](table *[]T, index uint32) {
	longer := make([]T, max(2*len(*table), int(index)+64))
	copy(longer, *table)
	*table = longer
}
