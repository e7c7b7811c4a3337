/* Uses the library as a driver would, and writes the module to standard output. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "llspv.h"

#define EXPECT(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static const char kernel[] = "define spir_kernel void @answer(ptr addrspace(1) %out) {\n"
                             "  store i32 42, ptr addrspace(1) %out\n"
                             "  ret void\n"
                             "}\n";
static const char *const flags[] = {"-mtriple", "spirv64", "--spirv-ext=khr", NULL};

static char *module;
static size_t module_size;

static void *compile_again(void *unused) {
  for (int i = 0; i < 50; i++) {
    char *output;
    size_t size;
    EXPECT(llspv_compile(kernel, strlen(kernel), flags, &output, &size) == LLSPV_OK);
    EXPECT(size == module_size && memcmp(output, module, size) == 0);
    llspv_free(output);
  }
  return unused;
}

static void expect_failure(const char *input, size_t input_size, const char *flag, llspv_status status, const char *text) {
  const char *const list[] = {flag, NULL};
  char *message;
  size_t size;
  EXPECT(llspv_compile(input, input_size, flag ? list : NULL, &message, &size) == status);
  EXPECT(strlen(message) == size);
  EXPECT(strstr(message, text));
  llspv_free(message);
}

static void link_two(void) {
  static const char caller[] = "declare spir_func void @found()\n"
                               "declare spir_func void @missing()\n"
                               "define spir_kernel void @k() {\n"
                               "  call spir_func void @found()\n"
                               "  call spir_func void @missing()\n"
                               "  ret void\n"
                               "}\n";
  static const char callee[] = "define spir_func void @found() { ret void }";
  const llspv_input inputs[] = {{"caller.ll", caller, sizeof caller - 1, 0}, {NULL, callee, sizeof callee - 1, 1}};
  const char *const strict[] = {"--no-undefined", NULL};
  char *output, *warnings;
  size_t size;
  EXPECT(llspv_link(inputs, 2, flags, &output, &size, &warnings) == LLSPV_OK);
  EXPECT(strcmp(warnings, "caller.ll:5:3: @missing is not defined; it is first used by @k\n") == 0);
  llspv_free(output);
  llspv_free(warnings);
  EXPECT(llspv_link(inputs, 1, strict, &output, &size, NULL) == LLSPV_INVALID_INPUT);
  EXPECT(strstr(output, "caller.ll:4:3: @found is not defined"));
  llspv_free(output);
  EXPECT(llspv_link(NULL, 1, NULL, &output, &size, &warnings) == LLSPV_BAD_ARGUMENTS && !warnings);
  llspv_free(output);
}

static void lift_back(void) {
  const char *const text[] = {"-S", NULL};
  char *output;
  size_t size;
  EXPECT(llspv_lift(module, module_size, text, &output, &size) == LLSPV_OK);
  EXPECT(strstr(output, "store i32 42, ptr addrspace(1) %out"));
  llspv_free(output);
  EXPECT(llspv_lift(module, module_size - 4, NULL, &output, &size) == LLSPV_INVALID_INPUT);
  EXPECT(strstr(output, "the module ends inside a function"));
  llspv_free(output);
}

int main(void) {
  link_two();
  EXPECT(llspv_compile(kernel, strlen(kernel), flags, &module, &module_size) == LLSPV_OK);

  lift_back();

  pthread_t threads[8];
  for (int i = 0; i < 8; i++) EXPECT(pthread_create(&threads[i], NULL, compile_again, NULL) == 0);
  for (int i = 0; i < 8; i++) EXPECT(pthread_join(threads[i], NULL) == 0);

  expect_failure("\n  bogus", 8, NULL, LLSPV_INVALID_INPUT, "2:3: ");
  expect_failure(kernel, strlen(kernel), "-mtriple=x86_64", LLSPV_UNSUPPORTED, "\nhint: ");
  expect_failure(kernel, strlen(kernel), "-o=x.spv", LLSPV_BAD_ARGUMENTS, "command only");
  expect_failure(NULL, 1, NULL, LLSPV_BAD_ARGUMENTS, "no buffer");
  EXPECT(llspv_compile(kernel, strlen(kernel), flags, NULL, NULL) == LLSPV_BAD_ARGUMENTS);
  llspv_free(NULL);

  EXPECT(fwrite(module, 1, module_size, stdout) == module_size);
  llspv_free(module);
  return 0;
}
