// Turns the numbers of one block into shares that add up to 1. It needs no CUDA toolkit:
//
//   clang-22 -x cuda --cuda-device-only -nocudainc -nocudalib -O2 -emit-llvm -c softmax.cu -o softmax.bc
//   llspv -mtriple=spirv64 softmax.bc

// These lines stand in for the toolkit's headers.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
extern "C" __attribute__((device)) float __nv_expf(float);

extern __shared__ float sums[];

extern "C" __global__ void softmax(float *values) {
  unsigned i = threadIdx.x;
  float own = __nv_expf(values[i]);
  sums[i] = own;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (i % (2 * step) == 0 && i + step < blockDim.x) sums[i] += sums[i + step];
  }
  __syncthreads();
  values[i] = own / sums[0];
}
