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
*/
import "C"

import (
	"context"
	"errors"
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
	if output == nil || outputSize == nil {
		return C.LLSPV_BAD_ARGUMENTS
	}
	result, status := compile((*byte)(input), int(inputSize), flags)
	*output, *outputSize = (*C.char)(C.calloc(C.size_t(len(result))+1, 1)), 0
	if *output == nil {
		return C.LLSPV_NO_MEMORY
	}
	*outputSize = C.size_t(copy(unsafe.Slice((*byte)(unsafe.Pointer(*output)), len(result)), result))
	return status
}

func compile(input *byte, size int, flags *C.const_string) ([]byte, C.llspv_status) {
	if size < 0 || input == nil && size > 0 {
		return []byte("input and input_size describe no buffer"), C.LLSPV_BAD_ARGUMENTS
	}
	var options llspv.Options
	for ; flags != nil && *flags != nil; flags = &unsafe.Slice(flags, 2)[1] {
		options.Flags = append(options.Flags, C.GoString(*flags))
	}
	module, err := llspv.Compile(context.Background(), unsafe.Slice(input, size), options)
	var failure *llspv.Error
	if !errors.As(err, &failure) {
		return module, C.LLSPV_OK // the context never ends, so there is no other error
	}
	message := failure.Error()
	if failure.Hint != "" {
		message += "\nhint: " + failure.Hint
	}
	return []byte(message), statuses[failure.Kind]
}

//export llspv_free
func llspv_free(output *C.char) { C.free(unsafe.Pointer(output)) }

func main() {}
