/* Runs the kernel "k" on one buffer, which comes from standard input and goes to standard output.
 *
 *   host MODULE BYTES WORK_ITEMS GROUP_SIZE */
#define main example_main
#include "../../../../examples/opencl/run.c"
#undef main

int main(int argc, char **argv) {
  if (argc != 5) return 1;
  size_t size = atol(argv[2]), items = atol(argv[3]), group = atol(argv[4]);
  char *bytes = malloc(size);
  if (!bytes || fread(bytes, 1, size, stdin) != size) return 1;

  cl_int status;
  cl_device_id device = find_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "create a context");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);
  check(status, "create a buffer");
  cl_kernel kernel = clCreateKernel(build(context, device, argv[1]), "k", &status);
  check(status ? status : clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "set up the kernel");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status ? status : clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL), "run the kernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL), "read the results");
  return fwrite(bytes, 1, size, stdout) != size;
}
