/* llspv: compiles LLVM IR, as text or bitcode, to SPIR-V. Link with -lllspv.
 *
 * Any number of threads may call these functions at once. The library holds a Go runtime:
 * do not unload it, and do not call it in a child process between fork and exec. */
#ifndef LLSPV_H
#define LLSPV_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum llspv_status {
  LLSPV_OK = 0,
  LLSPV_BAD_ARGUMENTS = 1, /* a flag is not valid, or a pointer is null */
  LLSPV_INVALID_INPUT = 2, /* the input is not valid LLVM IR or SPIR-V */
  LLSPV_UNSUPPORTED = 3,   /* the target, with these flags, cannot express the input */
  LLSPV_OVER_LIMIT = 4,    /* the input is past one of the documented limits */
  LLSPV_INTERNAL = 5,      /* a bug in llspv */
  LLSPV_NO_MEMORY = 6      /* the output could not be allocated */
} llspv_status;

/* Compiles the input_size bytes at input, which must not change during the call.
 *
 * flags is null, or a null-terminated list of the command's flags, such as "-mtriple=spirv64"
 * and "--spirv-ext=khr".
 *
 * On LLSPV_OK, *output is the module, aligned for 32-bit words. On any other status it is a
 * message in UTF-8, or null for LLSPV_NO_MEMORY. Either way *output_size is its length in
 * bytes, a zero byte follows it, and the caller passes it to llspv_free. */
llspv_status llspv_compile(const void *input, size_t input_size, const char *const *flags,
                           char **output, size_t *output_size);

/* Turns a SPIR-V kernel module into LLVM IR, with the conventions of llspv_compile. *output is
 * bitcode or, with the flag "-S", text. "--spirv-target-env=" says how builtins are named. */
llspv_status llspv_lift(const void *input, size_t input_size, const char *const *flags,
                        char **output, size_t *output_size);

/* One input of llspv_link: text, bitcode, a SPIR-V kernel module, or an archive of them. */
typedef struct llspv_input {
  const char *name; /* what messages call it; may be null */
  const void *data;
  size_t size;
  int is_library; /* if not zero, only what the other inputs lead to is taken */
} llspv_input;

/* Joins input_count inputs by LLVM's rules, and compiles them to one module as llspv_compile does.
 * The flags "--internalize", "--export=NAME" and "--no-undefined" say what is kept, and what may
 * be missing.
 *
 * warnings may be null. Otherwise *warnings is null, or a text with a line for each warning, which
 * the caller passes to llspv_free. */
llspv_status llspv_link(const llspv_input *inputs, size_t input_count, const char *const *flags,
                        char **output, size_t *output_size, char **warnings);

/* Frees a result of these functions. It does nothing for null. */
void llspv_free(char *output);

#ifdef __cplusplus
}
#endif

#endif
