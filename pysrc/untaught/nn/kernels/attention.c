// Attention, one head of one sequence at a time, so that its small matrices stay in cache.
// q, k, v and z are (batch, length, heads, size); patterns are (batch, heads, length, length).
#include "simd.h"

#define SHAPE int batch, int length, int heads, int size
#define EACH_HEAD for (int n = 0, down = heads * size; n < batch * heads; n++)
#define HEAD(x) ((x) + n / heads * length * down + n % heads * size)
#define SQUARE(x) ((x) + n * length * length)
#define HEAD_MATRIX(x) ((Matrix){HEAD(x), down, 1})

INLINE void clear(float *x, int count) {
  for (int j = 0; j < count; j += 4) store_some(x + j, count - j, splat(0));
}

EXPORT void causal_pattern(const float *q, const float *k, float *pattern, float *scratch, SHAPE) {
  EACH_HEAD {
    multiply(length, length, size, HEAD_MATRIX(q), transposed(HEAD_MATRIX(k)), 0, SQUARE(pattern), length,
             ONLY_LOWER_RESULT, scratch);
    for (int i = 0; i < length; i++) {
      float *row = SQUARE(pattern) + i * length;
      softmax_row(row, row, i + 1, 1 / __builtin_sqrtf(size));
      clear(row + i + 1, length - i - 1);
    }
  }
}

EXPORT void causal_pattern_backward(const float *d_out, const float *q, const float *k, const float *pattern,
                                    float *d_scores, float *d_q, float *d_k, float *scratch, SHAPE) {
  float scale = 1 / __builtin_sqrtf(size);
  EACH_HEAD {
    for (int i = 0; i < length; i++) {
      const float *p = SQUARE(pattern) + i * length, *d = SQUARE(d_out) + i * length;
      float along = dot(p, d, min(length, (i | 3) + 1));
      for (int j = 0; j < length; j += 4) {
        int left = length - j;
        store_some(d_scores + i * length + j, left, load_some(p + j, left, 0) * (load_some(d + j, left, 0) - along) * scale);
      }
    }
    Matrix scores = {d_scores, length, 1};
    multiply(length, size, length, scores, HEAD_MATRIX(k), 0, HEAD(d_q), down, LEFT_IS_LOWER, scratch);
    multiply(length, size, length, transposed(scores), HEAD_MATRIX(q), 0, HEAD(d_k), down, LEFT_IS_UPPER, scratch);
  }
}

// A hook may have replaced the pattern with one that looks ahead, so mixing skips nothing.
EXPORT void mix_values(const float *pattern, const float *v, float *z, float *scratch, SHAPE) {
  EACH_HEAD {
    Matrix shares = {SQUARE(pattern), length, 1};
    multiply(length, size, length, shares, HEAD_MATRIX(v), 0, HEAD(z), down, FULL, scratch);
  }
}

EXPORT void mix_values_backward(const float *d_out, const float *pattern, const float *v, float *d_pattern,
                                float *d_v, float *scratch, SHAPE) {
  EACH_HEAD {
    Matrix shares = {SQUARE(pattern), length, 1};
    multiply(length, length, size, HEAD_MATRIX(d_out), transposed(HEAD_MATRIX(v)), 0, SQUARE(d_pattern), length,
             FULL, scratch);
    multiply(length, size, length, transposed(shares), HEAD_MATRIX(d_out), 0, HEAD(d_v), down, FULL, scratch);
  }
}
