// Matrix products of any shape and layout. The right-hand matrix is repacked into strips eight columns
// wide, and each 4x8 tile of the result is summed in registers.
#include "simd.h"

enum { DEPTH = 256, WIDTH = 256 };  // the block that is packed at once
static float *scratch;  // room for one block

// Four rows of four floats, stored as four columns.
INLINE void put_as_columns(vec a, vec b, vec c, vec d, float *to, int to_down) {
  vec ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5), ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  vec cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5), cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  AT(to) = __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5);
  AT(to + to_down) = __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7);
  AT(to + 2 * to_down) = __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5);
  AT(to + 3 * to_down) = __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7);
}

INLINE void transpose_4x4(const float *from, int down, float *to, int to_down) {
  put_as_columns(AT(from), AT(from + down), AT(from + 2 * down), AT(from + 3 * down), to, to_down);
}

// `depth` rows of `m` into a contiguous strip `lanes` wide, padded with zeros past `columns`.
INLINE void pack(Matrix m, int depth, int columns, int lanes, float *strip) {
  int k = 0;
  if (columns >= lanes && m.across == 1) {
    for (; k < depth; k++)
      for (int j = 0; j < lanes; j += 4) AT(strip + k * lanes + j) = AT(m.at + k * m.down + j);
  } else if (columns >= lanes && m.down == 1) {
    for (; k + 4 <= depth; k += 4)
      for (int j = 0; j < lanes; j += 4) transpose_4x4(m.at + k + j * m.across, m.across, strip + k * lanes + j, lanes);
  }
  for (; k < depth; k++)
    for (int j = 0; j < lanes; j++) strip[k * lanes + j] = j < columns ? m.at[k * m.down + j * m.across] : 0;
}

// Four rows of `m`, side by side in a strip.
INLINE void pack_rows(Matrix m, const int row[4], int depth, float *strip) {
  const float *a = m.at + row[0] * m.down, *b = m.at + row[1] * m.down;
  const float *c = m.at + row[2] * m.down, *d = m.at + row[3] * m.down;
  int k = 0;
  if (m.across == 1)
    for (; k + 4 <= depth; k += 4) put_as_columns(AT(a + k), AT(b + k), AT(c + k), AT(d + k), strip + 4 * k, 4);
  else if (a + 1 == b && a + 3 == d)
    for (; k < depth; k++) AT(strip + 4 * k) = AT(a + k * m.across);
  for (; k < depth; k++) AT(strip + 4 * k) = (vec){a[k * m.across], b[k * m.across], c[k * m.across], d[k * m.across]};
}

INLINE void accumulate(vec sum[4][2], const float *a, const float *b) {
  vec left = AT(b), right = AT(b + 4);
  for (int i = 0; i < 4; i++) {
    vec x = (vec)wasm_v128_load32_splat(a + i);
    sum[i][0] += x * left;
    sum[i][1] += x * right;
  }
}

// One tile of the result: `start` (or zero) plus the product of two packed strips.
INLINE void tile(const float *a, const float *b, int depth, const float *start, int start_down, float *out,
                 int out_down, const int row[4], int rows, int columns) {
  vec sum[4][2] = {0};
#pragma clang loop unroll(disable)
  for (const float *end = a + 4 * depth; a != end; a = opaque(a + 4), b = opaque(b + 8)) accumulate(sum, a, b);
  for (int i = 0; i < 4; i++)
    for (int half = 0; half < 2; half++) {
      if (i >= rows) continue;
      if (start) sum[i][half] += load_some(start + row[i] * start_down + 4 * half, columns - 4 * half, 0);
      store_some(out + row[i] * out_down + 4 * half, columns - 4 * half, sum[i][half]);
    }
}

KERNEL multiply_picked(const int *picked, int rows, int columns, int inner, Matrix a, Matrix b, const float *bias,
                       float *out, int out_down, Shape shape) {
  _Alignas(16) float a_strip[4 * DEPTH];
  for (int j0 = 0; j0 < columns; j0 += WIDTH)
    for (int k0 = 0; k0 < inner; k0 += DEPTH) {
      int width = min(WIDTH, columns - j0), depth = min(DEPTH, inner - k0);
      for (int j = 0; j < width; j += 8) pack(part_from(b, k0, j0 + j), depth, width - j, 8, scratch + j * depth);
      for (int i = 0; i < rows; i += 4) {
        int first = shape == LEFT_IS_UPPER ? clamp(i - k0, depth) : 0;
        int last = shape == LEFT_IS_LOWER ? clamp(i + 4 - k0, depth) : depth;
        int reach = shape == ONLY_LOWER_RESULT ? min(width, i + 4 - j0) : width, row[4];
        for (int r = 0; r < 4; r++) row[r] = pick(picked, min(i + r, rows - 1));
        pack_rows(part_from(a, 0, k0 + first), row, last - first, a_strip);
        for (int j = 0; j < reach; j += 8) {
          float *to = out + j0 + j;
          const float *strip = scratch + j * depth + 8 * first, *start = k0 ? to : bias ? bias + j0 + j : 0;
          int start_down = k0 ? out_down : 0;
          // Whole tiles get their own copy of the code, free of edge checks.
          if (rows - i >= 4 && width - j >= 8)
            tile(a_strip, strip, last - first, start, start_down, to, out_down, row, 4, 8);
          else tile(a_strip, strip, last - first, start, start_down, to, out_down, row, rows - i, width - j);
        }
      }
    }
}

INLINE void multiply(int rows, int columns, int inner, Matrix a, Matrix b, const float *bias, float *out, int out_down,
                     Shape shape) {
  multiply_picked(0, rows, columns, inner, a, b, bias, out, out_down, shape);
}
