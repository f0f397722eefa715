// Runs the kernels that loop-timing.ts lists in kernels.h, and prints a number per line.
// Usage: driver time N     the nanoseconds of a call of each kernel
//        driver count N    the counters, after one call of each kernel

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xmmintrin.h>

typedef void Kernel(void *out, const void *a, const void *b, long n);
#include "kernels.h"

enum { KERNELS = sizeof kernels / sizeof *kernels, FLOATS = 1 << 16, ROUNDS = 25, SAMPLE_NS = 40000 };

// The stagger keeps a load from being taken for an earlier store that is a whole number of pages away.
static _Alignas(4096) float buffers[3][FLOATS + 320];
long counters[COUNTERS + 1];

// Ordinary floats, whose bits also make ordinary doubles and fairly random integers.
static void fill(int buffer, long n) {
  static float inputs[FLOATS];
  if (inputs[0] == 0)
    for (int i = 0; i < FLOATS; i++) inputs[i] = (0.25 + 1.75 * drand48()) * (lrand48() & 1 ? 1 : -1);
  memcpy(buffers[buffer], inputs + 999 * buffer, (16 * n + 2048) * sizeof(float));
}

static double ns_per_call(Kernel *kernel, long calls, long n) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long i = 0; i < calls; i++) kernel(buffers[0], buffers[1], buffers[2], n);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / calls;
}

int main(int argc, char **argv) {
  long n = atol(argv[2]);
  _mm_setcsr(_mm_getcsr() | 0x8040);  // Subnormal results would time the microcode instead.
  for (int i = 0; i < 3; i++) fill(i, n);
  if (strcmp(argv[1], "count") == 0) {
    for (int k = 0; k < KERNELS; k++) ns_per_call(kernels[k], 1, n);
    for (int i = 0; i < COUNTERS; i++) printf("%ld\n", counters[i]);
    return 0;
  }
  // Each round visits every kernel, so that a burst of other work spoils few samples of any one.
  static double best[KERNELS];
  for (int round = 0; round < ROUNDS; round++)
    for (int k = 0; k < KERNELS; k++) {
      fill(0, n);
      double estimate = ns_per_call(kernels[k], 10, n);
      if (round > 0 && best[k] < estimate) estimate = best[k];
      double ns = ns_per_call(kernels[k], 1 + SAMPLE_NS / estimate, n);
      if (round == 0 || ns < best[k]) best[k] = ns;
    }
  for (int k = 0; k < KERNELS; k++) printf("%.3f\n", best[k]);
}
