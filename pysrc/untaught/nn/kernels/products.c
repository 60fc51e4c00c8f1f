// The product that Python asks for, with as little arithmetic as gives the same bits. A row of the result
// depends on one row of the left-hand matrix, so a row that has been seen before is copied. Batches are full of
// them: sequences start alike, and the first layer knows only a word and its place.
#include "simd.h"

enum { FEWEST_ROWS = 16, MOST_ROWS = 4096, HASHED = 8, SLOTS_A_ROW = 4 };

typedef struct {
  int distinct[MOST_ROWS];  // the rows that must be worked out
  short original[MOST_ROWS], slots[SLOTS_A_ROW * MOST_ROWS];
} Repeats;
static Repeats *repeats;

INLINE int are_alike(const float *one, const float *other, int width) {
  v128_t differences = {0};
  EACH_VECTOR(width, differences |= (v128_t)GET(one) ^ (v128_t)GET(other));
  return !wasm_v128_any_true(differences);
}

// Returns how many rows are distinct. Two that share a slot may hide a repeat, which only costs time.
static int find_repeats(const float *x, int rows, int width) {
  typedef unsigned long long __attribute__((aligned(4), may_alias)) TwoFloats;
  int count = 0, slots = SLOTS_A_ROW * rows;
  __builtin_memset(repeats->slots, -1, slots * sizeof(short));
  for (int i = 0; i < rows; i++) {
    unsigned long long hash = 0;
    for (int j = 0; j < HASHED / 2; j++) hash = (hash + ((TwoFloats *)(x + i * width))[j]) * 0x9e3779b97f4a7c15;
    short *slot = repeats->slots + ((hash >> 32) * slots >> 32);
    if (*slot < 0 || !are_alike(x + i * width, x + *slot * width, width)) *slot = repeats->distinct[count++] = i;
    repeats->original[i] = *slot;
  }
  return count;
}

static void multiply_distinct(const float *a, Matrix b, const float *bias, float *out, int rows, int inner,
                              int columns) {
  int count = find_repeats(a, rows, inner);
  Matrix left = {a, inner, 1};
  if (is_worth_skipping(a, rows, columns, inner))
    multiply_sparse(repeats->distinct, count, columns, inner, left, b, bias, out, 0);
  else multiply_picked(repeats->distinct, count, columns, inner, left, b, bias, out, columns, FULL);
  for (int i = 0; i < rows; i++) {
    const float *original = out + repeats->original[i] * columns;
    if (repeats->original[i] != i) EACH_VECTOR(columns, PUT(out + i * columns, GET(original)));
  }
}

KERNEL matmul(const float *a, const float *b, const float *bias, float *out, int rows, int inner, int columns,
              int a_is_transposed, int b_is_transposed) {
  Matrix left = a_is_transposed ? (Matrix){a, 1, rows} : (Matrix){a, inner, 1};
  Matrix right = b_is_transposed ? (Matrix){b, 1, inner} : (Matrix){b, columns, 1};
  int done = 0;
  if (!a_is_transposed && rows >= FEWEST_ROWS && inner >= HASHED) {
    for (; done < rows; done += MOST_ROWS)
      multiply_distinct(a + done * inner, right, bias, out + done * columns, min(MOST_ROWS, rows - done), inner,
                        columns);
  } else if (is_worth_skipping(a, rows, columns, inner)) {
    done = rows & ~3;
    multiply_sparse(0, done, columns, inner, left, right, bias, out, 0);
  } else if (!bias && columns % 4 == 0 && is_worth_skipping(b, columns, rows, inner)) {
    done = rows;
    multiply_sparse(0, columns, rows, inner, transposed(right), transposed(left), 0, out, 1);
  }
  left.at += done * left.down;
  if (done < rows) multiply(rows - done, columns, inner, left, right, bias, out + done * columns, columns, FULL);
}

// `weight` is (heads, width, size), and `joined` has room for it with its heads side by side.
KERNEL project(const float *x, const float *weight, float *joined, float *out, int rows, int heads, int width,
               int size) {
  swap_axes(weight, joined, heads, width, size);
  matmul(x, joined, 0, out, rows, width, heads * size, 0, 0);
}

KERNEL project_backward(const float *d_out, const float *x, const float *weight, float *joined, float *d_x,
                        float *d_weight, int rows, int heads, int width, int size) {
  swap_axes(weight, joined, heads, width, size);
  matmul(d_out, joined, 0, d_x, rows, heads * size, width, 0, 1);
  matmul(x, d_out, 0, joined, width, rows, heads * size, 1, 0);
  swap_axes(joined, d_weight, width, heads, size);
}
