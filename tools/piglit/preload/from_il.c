/* With this library preloaded, a program that gives OpenCL source code gets the SPIR-V module
 * on its standard input in place of it. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources, const size_t *lengths,
                                     cl_int *status) {
  struct stat file;
  void *module = fstat(STDIN_FILENO, &file) ? MAP_FAILED : mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (module == MAP_FAILED) {
    *status = CL_INVALID_VALUE;
    return NULL;
  }
  return clCreateProgramWithIL(context, module, file.st_size, status);
}
