// Four floats at a time. Plain simd128 only: relaxed SIMD would give different bits in different browsers.
#pragma once
#include <wasm_simd128.h>

#define EXPORT __attribute__((visibility("default")))
#define INLINE static inline __attribute__((always_inline))

typedef float vec __attribute__((vector_size(16), aligned(4), may_alias));
#define AT(pointer) (*(vec *)(pointer))

INLINE int min(int a, int b) { return a < b ? a : b; }
INLINE vec splat(float x) { return (vec){x, x, x, x}; }
INLINE vec larger(vec a, vec b) { return (vec)wasm_f32x4_pmax((v128_t)a, (v128_t)b); }
INLINE float total(vec v) { return (v[0] + v[1]) + (v[2] + v[3]); }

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

// A matrix anywhere in memory: element (i, j) is at[i * down + j * across].
typedef struct {
  const float *at;
  int down, across;
} Matrix;

INLINE Matrix transposed(Matrix m) { return (Matrix){m.at, m.across, m.down}; }

// Where a product may skip work, because attention never looks ahead.
typedef enum { FULL, ONLY_LOWER_RESULT, LEFT_IS_LOWER, LEFT_IS_UPPER } Shape;

void multiply(int rows, int columns, int inner, Matrix a, Matrix b, const float *bias, float *out, int out_down,
              Shape shape, float *scratch);
void softmax_row(const float *x, float *out, int width, float scale);
float dot(const float *a, const float *b, int count);
