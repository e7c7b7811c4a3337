/* Runs a kernel of a SPIR-V module on the first OpenCL device that reads SPIR-V.
 *
 *   cc run.c -o run -lOpenCL
 *   ./run sigmoid.spv sigmoid -1 0 1
 *
 * The kernel gets the numbers in a buffer of floats, with a work item for each, and the buffer is then printed.
 * If it has a second parameter, that gets as much local memory. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 16 };

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "cannot %s: OpenCL error %d\n", step, status);
    exit(1);
  }
}

static cl_device_id find_device(void) {
  cl_platform_id platforms[MOST];
  cl_uint platform_count = 0;
  clGetPlatformIDs(MOST, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
    cl_device_id devices[MOST];
    cl_uint device_count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count);
    for (cl_uint d = 0; d < device_count && d < MOST; d++) {
      size_t length = 0;
      clGetDeviceInfo(devices[d], CL_DEVICE_IL_VERSION, 0, NULL, &length);
      if (length > 1) return devices[d];
    }
  }
  fputs("no OpenCL device reads SPIR-V\n", stderr);
  exit(2);
}

static cl_program build(cl_context context, cl_device_id device, const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char *module = size < 0 ? NULL : malloc(size);
  if (!module || fseek(file, 0, SEEK_SET) != 0 || fread(module, 1, size, file) != (size_t)size) {
    perror(path);
    exit(1);
  }
  fclose(file);

  cl_int status;
  cl_program program = clCreateProgramWithIL(context, module, size, &status);
  check(status, "load the module");
  free(module);
  status = clBuildProgram(program, 1, &device, "", NULL, NULL);
  if (status != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    fputs(log, stderr);
  }
  check(status, "build the module");
  return program;
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fprintf(stderr, "usage: %s MODULE KERNEL NUMBER...\n", argv[0]);
    return 1;
  }
  size_t count = argc - 3;
  float values[count];
  for (size_t i = 0; i < count; i++) values[i] = strtof(argv[3 + i], NULL);

  cl_int status;
  cl_device_id device = find_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "create a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
  check(status, "create a queue");
  cl_kernel kernel = clCreateKernel(build(context, device, argv[1]), argv[2], &status);
  check(status, "find the kernel");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
  check(status, "create a buffer");

  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "pass the buffer");
  cl_uint parameters;
  check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL), "count the parameters");
  if (parameters > 1) check(clSetKernelArg(kernel, 1, sizeof values, NULL), "pass local memory");
  /* A kernel that shares local memory gets one work-group, unless it names a size. */
  size_t group[3];
  check(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group, NULL), "find the group's size");
  if (!group[0] && parameters > 1) group[0] = count;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, group[0] ? group : NULL, 0, NULL, NULL), "run the kernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "read the results");
  for (size_t i = 0; i < count; i++) printf("%.4g%c", values[i], i + 1 < count ? ' ' : '\n');
  return 0;
}
