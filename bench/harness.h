// What the two native drivers share. native.ts builds and runs them. It defines VARIANTS, and generates table.h with
// `kernels`, where variant 0 is the scalar reference. A driver first defines Variant, DECLARE, VARIANT and ROUNDS.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <xmmintrin.h>

typedef struct { char kind; int size; } Type;  // kind: 'i', 'u' or 'f'
typedef struct {
  Type out, in;
  int may_overlap;  // the pointers are not restrict
  int relaxed;      // reassociation or contraction is allowed
  Variant variants[VARIANTS];
} Kernel;

#include "table.h"

enum { KERNELS = sizeof kernels / sizeof *kernels, PAGE = 4096 };
typedef enum { OK, WRONG, CRASH } Verdict;

// ---- Inputs

static uint64_t seed, random_state;

static uint64_t next_random(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  uint64_t x = (random_state ^ random_state >> 32) * 0xd6e8feb86659fd93u;
  return x ^ x >> 32;
}

static double random_float(int extreme, int whole) {
  static const double extremes[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 1e-40, 3e38};
  if (whole) return (double)(next_random() % 17) - 8;
  if (extreme) return extremes[next_random() % (sizeof extremes / sizeof *extremes)];
  double magnitude = 0.25 + 1.75 * (double)(next_random() >> 11) * 0x1p-53;
  return next_random() & 1 ? magnitude : -magnitude;
}

static uint64_t random_integer(Type type, int extreme) {
  int bits = type.kind == 'i' && type.size >= 4 ? 5 * type.size + 1 : 8 * type.size;
  uint64_t top = 1ull << (bits - 1), extremes[] = {0, 1, -1, top, top - 1};
  uint64_t x = (extreme ? extremes[next_random() % 5] : next_random()) << (64 - bits);
  return (uint64_t)((int64_t)x >> (64 - bits));
}

// `extremes` in every 64 elements, on average, are boundary values.
static void fill(char *bytes, long count, Type type, unsigned extremes, int whole) {
  for (long i = 0; i < count; i++) {
    int extreme = next_random() % 64 < extremes;
    union { uint64_t u; float f; double d; } x;
    if (type.kind != 'f') x.u = random_integer(type, extreme);
    else if (type.size == 4) x.f = (float)random_float(extreme, whole);
    else x.d = random_float(extreme, whole);
    memcpy(bytes + i * type.size, &x, type.size);
  }
}

// ---- Checking

// With `rounds`, a relaxed kernel's result may differ by a rounding error.
static int same_element(const Kernel *k, const char *x, const char *y, int rounds) {
  if (!memcmp(x, y, k->out.size)) return 1;
  if (k->out.kind != 'f') return 0;
  int single = k->out.size == 4;
  double want = single ? *(float *)x : *(double *)x, got = single ? *(float *)y : *(double *)y;
  if (isnan(want) && isnan(got)) return 1;  // LLVM leaves NaN payloads open
  if (!k->relaxed) return 0;
  return rounds ? fabs(want - got) <= (single ? 2e-5 : 1e-13) * fmax(1, fabs(want)) : want == got;
}

typedef Verdict Check(const Kernel *, int variant);

static Verdict in_child(Check check, const Kernel *k, int variant) {
  pid_t child = fork();
  if (child < 0) perror("fork"), exit(2);
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){5, 5});
    _exit(check(k, variant));
  }
  int status;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : CRASH;
}

static Verdict verdicts[KERNELS][VARIANTS];

static void judge_variants(int k, Check values, Check edges) {
  for (int v = 0; v < VARIANTS; v++) {
    verdicts[k][v] = in_child(values, &kernels[k], v);
    if (verdicts[k][v] == OK) verdicts[k][v] = in_child(edges, &kernels[k], v);
  }
}

// ---- Timing

static double samples[KERNELS][VARIANTS][ROUNDS];

static void flush_denormals(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }

static double cpu_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static int ascending(const void *x, const void *y) {
  return (*(double *)x > *(double *)y) - (*(double *)x < *(double *)y);
}

// Prints one line for each kernel and variant: KERNEL VARIANT ok|WRONG|CRASH NS
// The very best samples are dropped: a virtual machine's CPU clock can under-count.
static void report(int outliers) {
  static const char *const words[] = {"ok", "WRONG", "CRASH"};
  for (int k = 0; k < KERNELS; k++)
    for (int v = 0; v < VARIANTS; v++) {
      qsort(samples[k][v], ROUNDS, sizeof(double), ascending);
      printf("%d %d %s %.4f\n", k, v, words[verdicts[k][v]], samples[k][v][outliers]);
    }
}
