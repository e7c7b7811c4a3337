/* loop ROUNDS FILE... compiles the files that many times, and prints the seconds that this took. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "llspv.h"

enum { MOST_FILES = 256, MOST_BYTES = 1 << 20 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  static char data[MOST_FILES][MOST_BYTES];
  size_t sizes[MOST_FILES];
  int count = argc - 2;
  if (count < 1 || count > MOST_FILES) return 1;
  for (int i = 0; i < count; i++) {
    FILE *file = fopen(argv[2 + i], "rb");
    if (!file) return 1;
    sizes[i] = fread(data[i], 1, MOST_BYTES, file);
    fclose(file);
  }
  double start = now();
  for (int round = atoi(argv[1]); round > 0; round--) {
    for (int i = 0; i < count; i++) {
      char *output;
      size_t size;
      if (llspv_compile(data[i], sizes[i], NULL, &output, &size) != LLSPV_OK) {
        fprintf(stderr, "%s: %s\n", argv[2 + i], output ? output : "out of memory");
        return 1;
      }
      llspv_free(output);
    }
  }
  printf("%f\n", now() - start);
  return 0;
}
