// Products whose left-hand matrix is about half zeros, as a ReLU leaves it. Skipping a zero changes no
// finite sum, and the rest are added in the order that `multiply` uses, so the bits are the same.
#include "simd.h"

enum {
  WIDE = 32,     // the columns that are summed at once
  RUN = 64,      // the terms that are added at once: few enough for their part of `b` to stay in cache
  BAND = 16,     // the rows that are read at once
  SAMPLE = 256,  // the floats that are inspected for zeros
  BLOCK_HEIGHT = 512,
  BLOCK_WIDTH = 64,
};

static int is_worth_skipping(const float *left, int rows, int columns, int inner) {
  if (rows < 4 || columns % WIDE || inner % RUN) return 0;
  int zeros = 0;
  for (int i = 0; i < SAMPLE; i++) zeros += left[i] == 0;
  return 3 * zeros > SAMPLE;
}

// A bit for each float of a run, set where it is not zero.
INLINE unsigned long long nonzero(const float *x) {
  unsigned long long bits = 0;
  for (int i = 0; i < RUN; i += 16) {
    v128_t low = wasm_i16x8_narrow_i32x4((v128_t)(AT(x + i) != 0), (v128_t)(AT(x + i + 4) != 0));
    v128_t high = wasm_i16x8_narrow_i32x4((v128_t)(AT(x + i + 8) != 0), (v128_t)(AT(x + i + 12) != 0));
    bits |= (unsigned long long)wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(low, high)) << i;
  }
  return bits;
}

// Carries `WIDE` sums on through one run of a row.
KERNEL add_run(const float *row, unsigned long long bits, const float *strip, const float *before, float *to) {
  vec sum[WIDE / 4];
  for (int j = 0; j < WIDE / 4; j++) sum[j] = AT(before + 4 * j);
  for (; bits; bits &= bits - 1) {
    int k = __builtin_ctzll(bits);
    vec x = (vec)wasm_v128_load32_splat(row + k);
    const float *line = opaque(strip + k * WIDE);
    for (int j = 0; j < WIDE / 4; j++) sum[j] += x * AT(line + 4 * j);
  }
  for (int j = 0; j < WIDE / 4; j++) AT(to + 4 * j) = sum[j];
}

// Adds the product of `RUN` columns of `a` and as many rows of `b` to a block of sums.
INLINE void add_runs(Matrix a, Matrix b, int height, int width, int is_first, float *sums) {
  static const float zeros[WIDE];
  float *strips = scratch, *turned = strips + RUN * BLOCK_WIDTH;
  for (int j = 0; j < width; j += WIDE) pack(part_from(b, 0, j), RUN, WIDE, WIDE, strips + j * RUN);
  for (int i0 = 0; i0 < height; i0 += BAND) {
    Matrix band = part_from(a, i0, 0);
    int count = min(BAND, height - i0);
    if (a.across != 1) {
      for (int k = 0; k < RUN; k += 4)
        for (int i = 0; i < count; i += 4) transpose_4x4(part_from(band, i, k).at, a.across, turned + i * RUN + k, RUN);
      band = (Matrix){turned, RUN, 1};
    }
    unsigned long long bits[BAND];
    for (int i = 0; i < count; i++) bits[i] = nonzero(part_from(band, i, 0).at);
    for (int i = 0; i < count; i++)
      for (int j = 0; j < width; j += WIDE) {
        float *to = sums + (i0 + i) * BLOCK_WIDTH + j;
        add_run(part_from(band, i, 0).at, bits[i], strips + j * RUN, is_first ? zeros : to, to);
      }
  }
}

INLINE void put_sum(float *to, const float *sum, const float *start) {
  AT(to) = start ? AT(sum) + AT(start) : AT(sum);
}

INLINE void put_block(const float *sums, int height, int width, const float *bias, int adds, float *out, int down) {
  for (int i = 0; i < height; i++, out += down, sums += BLOCK_WIDTH)
    for (int j = 0; j < width; j += 4) put_sum(out + j, sums + j, adds ? out + j : bias ? bias + j : 0);
}

INLINE void put_flipped(const float *sums, int height, int width, int adds, float *out, int down) {
  float turned[16];
  for (int j = 0; j < width; j += 4)
    for (int i = 0; i < height; i += 4) {
      transpose_4x4(sums + i * BLOCK_WIDTH + j, BLOCK_WIDTH, turned, 4);
      for (int row = 0; row < 4; row++) {
        float *to = out + (j + row) * down + i;
        put_sum(to, turned + 4 * row, adds ? to : 0);
      }
    }
}

// `rows` is a multiple of four. With `flip`, the result is stored transposed.
static void multiply_sparse(int rows, int columns, int inner, Matrix a, Matrix b, const float *bias, float *out,
                            int flip) {
  float *sums = scratch + RUN * (BLOCK_WIDTH + BAND);
  for (int i = 0; i < rows; i += BLOCK_HEIGHT)
    for (int j = 0; j < columns; j += BLOCK_WIDTH)
      for (int k0 = 0; k0 < inner; k0 += DEPTH) {
        int height = min(BLOCK_HEIGHT, rows - i), width = min(BLOCK_WIDTH, columns - j);
        for (int k = k0; k < min(inner, k0 + DEPTH); k += RUN)
          add_runs(part_from(a, i, k), part_from(b, k, j), height, width, k == k0, sums);
        if (flip) put_flipped(sums, height, width, k0, out + j * rows + i, rows);
        else put_block(sums, height, width, bias ? bias + j : 0, k0, out + i * columns + j, columns);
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
