// Four floats at a time. Plain simd128 only: relaxed SIMD would give different bits in different browsers.
#pragma once
#include <wasm_simd128.h>

#define KERNEL static __attribute__((noinline)) void
#define INLINE static inline __attribute__((always_inline))

typedef float vec __attribute__((vector_size(16), aligned(4), may_alias));
#define AT(pointer) (*(vec *)(pointer))

INLINE int min(int a, int b) { return a < b ? a : b; }
INLINE int clamp(int x, int most) { return x < 0 ? 0 : min(x, most); }
INLINE vec splat(float x) { return (vec){x, x, x, x}; }
INLINE vec larger(vec a, vec b) { return (vec)wasm_f32x4_pmax((v128_t)a, (v128_t)b); }
INLINE float total(vec v) { return (v[0] + v[1]) + (v[2] + v[3]); }

// Hides where a pointer came from, so that fixed offsets from it stay inside the loads and cost nothing.
INLINE const float *opaque(const float *pointer) {
  __asm__("" : "+r"(pointer));
  return pointer;
}

// The first `count` floats at `from` (four at most), and `fill` in the lanes that are left.
INLINE vec load_some(const float *from, int count, float fill) {
  if (count >= 4) return AT(from);
  return (vec){count > 0 ? from[0] : fill, count > 1 ? from[1] : fill, count > 2 ? from[2] : fill, fill};
}

INLINE void store_some(float *to, int count, vec v) {
  if (count >= 4) {
    AT(to) = v;
    return;
  }
  if (count > 0) to[0] = v[0];
  if (count > 1) to[1] = v[1];
  if (count > 2) to[2] = v[2];
}

// Runs the body for each four floats from `j`, with `n` of them real: whole vectors first, then the tail.
#define EACH_VECTOR(count, ...)                \
  do {                                         \
    int j = 0;                                 \
    for (; j + 4 <= (count); j += 4) {         \
      const int n = 4;                         \
      __VA_ARGS__;                             \
    }                                          \
    if (j < (count)) {                         \
      const int n = (count) - j;               \
      __VA_ARGS__;                             \
    }                                          \
  } while (0)
#define GET(x) load_some((x) + j, n, 0)
#define PUT(x, value) store_some((x) + j, n, value)

// A sum along one row waits on itself at every term, so rows are taken four at a time where they can be.
// The body runs for each group from row `i`, and EACH_ROW then visits the group's rows as `r`.
enum { GROUP = 4 };
#define EACH_GROUP(count, ...)                 \
  do {                                         \
    int i = 0;                                 \
    for (; i + GROUP <= (count); i += GROUP) { \
      const int group = GROUP;                 \
      __VA_ARGS__;                             \
    }                                          \
    for (; i < (count); i++) {                 \
      const int group = 1;                     \
      __VA_ARGS__;                             \
    }                                          \
  } while (0)
#define EACH_ROW _Pragma("clang loop unroll(full)") for (int r = 0; r < group; r++)
#define ROW(x) ((x) + r * down)

static const float MINUS_INFINITY = -__builtin_inff();

INLINE float dot(const float *a, const float *b, int count) {
  vec sum = splat(0);
  EACH_VECTOR(count, sum += GET(a) * GET(b));
  return total(sum);
}

// A matrix anywhere in memory: element (i, j) is at[i * down + j * across].
typedef struct {
  const float *at;
  int down, across;
} Matrix;

INLINE Matrix transposed(Matrix m) { return (Matrix){m.at, m.across, m.down}; }
INLINE Matrix part_from(Matrix m, int i, int j) { return (Matrix){m.at + i * m.down + j * m.across, m.down, m.across}; }

// A product may be wanted for a list of `picked` rows alone. With no list, it is for them all.
INLINE int pick(const int *picked, int i) { return picked ? picked[i] : i; }

// Where a product may skip work, because attention never looks ahead.
typedef enum { FULL, ONLY_LOWER_RESULT, LEFT_IS_LOWER, LEFT_IS_UPPER } Shape;
