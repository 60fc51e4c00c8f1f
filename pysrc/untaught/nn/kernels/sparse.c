// Products whose left-hand matrix is about half zeros, as a ReLU leaves it. Skipping a zero changes no
// finite sum, and the rest are added in the order that `multiply` uses, so the bits are the same.
#include "simd.h"

enum { WIDE = 32, SAMPLE = 256 };  // the columns that are summed at once; the floats that are inspected

static int is_worth_skipping(const float *left, int rows, int columns, int inner) {
  if (rows < 4 || columns % WIDE || inner % 64) return 0;
  int zeros = 0;
  for (int i = 0; i < SAMPLE; i++) zeros += left[i] == 0;
  return 3 * zeros > SAMPLE;
}

// A bit for each of 64 floats, set where it is not zero.
INLINE unsigned long long nonzero(const float *x) {
  unsigned long long bits = 0;
  for (int i = 0; i < 64; i += 16) {
    v128_t low = wasm_i16x8_narrow_i32x4((v128_t)(AT(x + i) != 0), (v128_t)(AT(x + i + 4) != 0));
    v128_t high = wasm_i16x8_narrow_i32x4((v128_t)(AT(x + i + 8) != 0), (v128_t)(AT(x + i + 12) != 0));
    bits |= (unsigned long long)wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(low, high)) << i;
  }
  return bits;
}

KERNEL sparse_row(const float *row, const float *strip, int depth, float *out) {
  vec sum[WIDE / 4] = {0};
  for (const float *end = row + depth; row != end; row += 64, strip += 64 * WIDE)
    for (unsigned long long bits = nonzero(row); bits; bits &= bits - 1) {
      int k = __builtin_ctzll(bits);
      vec x = (vec)wasm_v128_load32_splat(row + k);
      const vec *line = (const vec *)(strip + k * WIDE);
      for (int j = 0; j < WIDE / 4; j++) sum[j] += x * line[j];
    }
  for (int j = 0; j < WIDE / 4; j++) AT(out + 4 * j) = sum[j];
}

INLINE void put_sum(float *to, const float *sum, const float *start) {
  AT(to) = start ? AT(sum) + AT(start) : AT(sum);
}

// `rows` is a multiple of four. With `flip`, the result is stored transposed.
static void multiply_sparse(int rows, int columns, int inner, Matrix a, Matrix b, const float *bias, float *out,
                            int flip) {
  float turned[4 * DEPTH], sums[4 * WIDE];
  for (int k0 = 0; k0 < inner; k0 += DEPTH)
    for (int j0 = 0; j0 < columns; j0 += WIDE) {
      int depth = min(DEPTH, inner - k0);
      pack((Matrix){b.at + k0 * b.down + j0 * b.across, b.down, b.across}, depth, WIDE, WIDE, scratch);
      for (int i0 = 0; i0 < rows; i0 += 4) {
        Matrix four = {a.at + i0 * a.down + k0 * a.across, a.down, a.across};
        if (a.across != 1) {
          for (int k = 0; k < depth; k += 4) transpose_4x4(four.at + k * a.across, a.across, turned + k, DEPTH);
          four = (Matrix){turned, DEPTH, 1};
        }
        for (int i = 0; i < 4; i++) sparse_row(four.at + i * four.down, scratch, depth, sums + i * WIDE);
        if (flip) {
          for (int j = 0; j < WIDE; j += 4) transpose_4x4(sums + j, WIDE, turned + 4 * j, 4);
          for (int j = 0; j < WIDE; j++) {
            float *to = out + (j0 + j) * rows + i0;
            put_sum(to, turned + 4 * j, k0 ? to : 0);
          }
          continue;
        }
        for (int i = 0; i < 4; i++)
          for (int j = 0; j < WIDE; j += 4) {
            float *to = out + (i0 + i) * columns + j0 + j;
            put_sum(to, sums + i * WIDE + j, k0 ? to : bias ? bias + j0 + j : 0);
          }
      }
    }
}

KERNEL matmul(const float *a, const float *b, const float *bias, float *out, int rows, int inner, int columns,
              int a_is_transposed, int b_is_transposed) {
  Matrix left = a_is_transposed ? (Matrix){a, 1, rows} : (Matrix){a, inner, 1};
  Matrix right = b_is_transposed ? (Matrix){b, 1, inner} : (Matrix){b, columns, 1};
  int done = 0;
  if (is_worth_skipping(a, rows, columns, inner)) {
    done = rows & ~3;
    multiply_sparse(done, columns, inner, left, right, bias, out, 0);
  } else if (!bias && columns % 4 == 0 && is_worth_skipping(b, columns, rows, inner)) {
    done = rows;
    multiply_sparse(columns, rows, inner, transposed(right), transposed(left), 0, out, 1);
  }
  left.at += done * left.down;
  if (done < rows) multiply(rows - done, columns, inner, left, right, bias, out + done * columns, columns, FULL);
}
