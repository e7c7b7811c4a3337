// Capi is the C library that llspv.h describes. Build it with
//
//	go build -buildmode=c-shared -o libllspv.so ./capi
package main

/*
#include <stdlib.h>
#include "llspv.h"

// Go has no const; with these names the exports' prototypes are the header's.
typedef const void *const_bytes;
typedef const char *const const_string;
typedef const llspv_input const_input;
*/
import "C"

import (
	"context"
	"errors"
	"math"
	"unsafe"

	"github.com/llspv/llspv"
)

var statuses = [...]C.llspv_status{
	llspv.BadOptions:   C.LLSPV_BAD_ARGUMENTS,
	llspv.InvalidInput: C.LLSPV_INVALID_INPUT,
	llspv.Unsupported:  C.LLSPV_UNSUPPORTED,
	llspv.OverLimit:    C.LLSPV_OVER_LIMIT,
	llspv.Internal:     C.LLSPV_INTERNAL,
}

//export llspv_compile
func llspv_compile(input C.const_bytes, inputSize C.size_t, flags *C.const_string, output **C.char, outputSize *C.size_t) C.llspv_status {
	return translate(llspv.Compile, input, inputSize, flags, output, outputSize)
}

//export llspv_lift
func llspv_lift(input C.const_bytes, inputSize C.size_t, flags *C.const_string, output **C.char, outputSize *C.size_t) C.llspv_status {
	return translate(llspv.Lift, input, inputSize, flags, output, outputSize)
}

func translate(direction func(context.Context, []byte, llspv.Options) ([]byte, error),
	input C.const_bytes, inputSize C.size_t, flags *C.const_string, output **C.char, outputSize *C.size_t) C.llspv_status {
	return deliver(output, outputSize, func() ([]byte, error) {
		data, err := bytesAt(unsafe.Pointer(input), inputSize)
		if err != nil {
			return nil, err
		}
		return direction(context.Background(), data, optionsOf(flags))
	})
}

//export llspv_link
func llspv_link(inputs *C.const_input, count C.size_t, flags *C.const_string, output **C.char, outputSize *C.size_t, warnings **C.char) C.llspv_status {
	if warnings != nil {
		*warnings = nil
	}
	return deliver(output, outputSize, func() ([]byte, error) {
		if inputs == nil || count > math.MaxInt32 {
			return nil, &llspv.Error{Kind: llspv.BadOptions, Message: "inputs and input_count describe no list"}
		}
		named := make([]llspv.Input, count)
		for i, input := range unsafe.Slice(inputs, count) {
			data, err := bytesAt(input.data, input.size)
			if err != nil {
				return nil, err
			}
			named[i] = llspv.Input{Name: C.GoString(input.name), Data: data, Library: input.is_library != 0}
		}
		result, err := llspv.Link(context.Background(), named, optionsOf(flags))
		if warnings != nil && len(result.Warnings) > 0 {
			var text []byte
			for _, warning := range result.Warnings {
				text = append(append(text, warning.Error()...), '\n')
			}
			*warnings = allocated(text)
		}
		return result.Module, err
	})
}

// deliver gives the caller what work makes, or its error's message.
func deliver(output **C.char, outputSize *C.size_t, work func() ([]byte, error)) C.llspv_status {
	if output == nil || outputSize == nil {
		return C.LLSPV_BAD_ARGUMENTS
	}
	status := C.llspv_status(C.LLSPV_OK)
	result, err := work()
	// The context never ends, so there is no other error.
	if failure := (*llspv.Error)(nil); errors.As(err, &failure) {
		result, status = []byte(failure.Error()), statuses[failure.Kind]
		if failure.Hint != "" {
			result = append(result, "\nhint: "+failure.Hint...)
		}
	}
	*output, *outputSize = allocated(result), 0
	if *output == nil {
		return C.LLSPV_NO_MEMORY
	}
	*outputSize = C.size_t(len(result))
	return status
}

// allocated is a copy in C's memory with a zero byte after it, or nil if there is no room.
func allocated(data []byte) *C.char {
	memory := C.calloc(C.size_t(len(data))+1, 1)
	if memory != nil {
		copy(unsafe.Slice((*byte)(memory), len(data)), data)
	}
	return (*C.char)(memory)
}

func bytesAt(start unsafe.Pointer, size C.size_t) ([]byte, error) {
	if int(size) < 0 || start == nil && size > 0 {
		return nil, &llspv.Error{Kind: llspv.BadOptions, Message: "input and input_size describe no buffer"}
	}
	return unsafe.Slice((*byte)(start), size), nil
}

func optionsOf(flags *C.const_string) (options llspv.Options) {
	for ; flags != nil && *flags != nil; flags = &unsafe.Slice(flags, 2)[1] {
		options.Flags = append(options.Flags, C.GoString(*flags))
	}
	return options
}

//export llspv_free
func llspv_free(output *C.char) { C.free(unsafe.Pointer(output)) }

func main() {}
