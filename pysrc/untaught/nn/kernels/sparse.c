// Products whose left-hand matrix is about half zeros, as a ReLU leaves it. Skipping a zero changes no
// finite sum, and the rest are added in the order that `multiply` uses, so the bits are the same.
#include "simd.h"

enum {
  WIDE = 32,     // the columns that are summed at once
  RUN = 128,     // the terms that are added at once: few enough for their part of `b` to stay in cache
  PIECE = 16,    // the floats that are searched for zeros at once
  BAND = 32,     // the rows that are read at once
  SAMPLE = 256,  // the floats that are inspected for zeros
  BLOCK_HEIGHT = 512,
  BLOCK_WIDTH = 64,
};

static int is_worth_skipping(const float *left, int rows, int columns, int inner) {
  if (rows < 4 || columns % WIDE || inner % (SAMPLE / 4)) return 0;
  int zeros = 0;
  for (int i = 0; i < SAMPLE; i++) zeros += left[i] == 0;
  return 3 * zeros > SAMPLE;
}

typedef unsigned char Place;
typedef unsigned long long __attribute__((aligned(1), may_alias)) EightPlaces;
static EightPlaces set_bits[256];  // for each byte, where its ones are

static void list_set_bits(void) {
  for (int byte = 0; byte < 256; byte++)
    for (int bit = 7; bit >= 0; bit--)
      if (byte >> bit & 1) set_bits[byte] = set_bits[byte] << 8 | bit;
}

// Lists the places where `x` is not zero, and returns the end of the list.
INLINE Place *list_nonzero(const float *x, int count, Place *list) {
  EightPlaces from = 0, eight = 0x0808080808080808;
  for (int i = 0; i < count; i += PIECE, x = opaque(x + PIECE)) {
    v128_t low = wasm_i16x8_narrow_i32x4((v128_t)(AT(x) != 0), (v128_t)(AT(x + 4) != 0));
    v128_t high = wasm_i16x8_narrow_i32x4((v128_t)(AT(x + 8) != 0), (v128_t)(AT(x + 12) != 0));
    unsigned bits = wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(low, high));
    for (int half = 0; half < 2; half++, bits >>= 8, from += eight) {
      *(EightPlaces *)list = set_bits[bits & 255] + from;
      list += __builtin_popcount(bits & 255);
    }
  }
  return list;
}

// Carries `WIDE` sums on through one run of a row.
KERNEL add_run(const float *row, const Place *place, const Place *end, const float *strip, const float *before,
               float *to) {
  vec sum[WIDE / 4];
  for (int j = 0; j < WIDE / 4; j++) sum[j] = AT(before + 4 * j);
#pragma clang loop unroll(disable)
  for (; place != end; place++) {
    vec x = (vec)wasm_v128_load32_splat(row + *place);
    const float *line = opaque(strip + *place * WIDE);
    for (int j = 0; j < WIDE / 4; j++) sum[j] += x * AT(line + 4 * j);
  }
  for (int j = 0; j < WIDE / 4; j++) AT(to + 4 * j) = sum[j];
}

// Adds the product of `run` columns of `a` and as many rows of `b` to a block of sums, from row `top`.
INLINE void add_runs(const int *picked, int top, Matrix a, Matrix b, int run, int height, int width, int is_first,
                     float *sums) {
  static const float zeros[WIDE];
  float *strips = scratch, *turned = strips + RUN * BLOCK_WIDTH;
  for (int j = 0; j < width; j += WIDE) pack(part_from(b, 0, j), run, WIDE, WIDE, strips + j * RUN);
  for (int i0 = 0; i0 < height; i0 += BAND) {
    int count = min(BAND, height - i0);
    if (a.across != 1)
      for (int k = 0; k < run; k += 4)
        for (int i = 0; i < count; i += 4)
          transpose_4x4(part_from(a, top + i0 + i, k).at, a.across, turned + i * RUN + k, RUN);
    const float *rows[BAND];
    Place lists[BAND][RUN], *ends[BAND];
    for (int i = 0; i < count; i++) {
      rows[i] = a.across != 1 ? turned + i * RUN : part_from(a, pick(picked, top + i0 + i), 0).at;
      ends[i] = list_nonzero(rows[i], run, lists[i]);
    }
    for (int j = 0; j < width; j += WIDE)
      for (int i = 0; i < count; i++) {
        float *to = sums + (i0 + i) * BLOCK_WIDTH + j;
        add_run(rows[i], lists[i], ends[i], strips + j * RUN, is_first ? zeros : to, to);
      }
  }
}

INLINE void put_sum(float *to, const float *sum, const float *start) {
  AT(to) = start ? AT(sum) + AT(start) : AT(sum);
}

INLINE void put_row(const float *sums, int width, const float *bias, int adds, float *out) {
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

// With `flip`, the result is stored transposed. If it is, or `a` is, `rows` is a multiple of four and none is picked.
static void multiply_sparse(const int *picked, int rows, int columns, int inner, Matrix a, Matrix b, const float *bias,
                            float *out, int flip) {
  float *sums = scratch + RUN * (BLOCK_WIDTH + BAND);
  for (int i = 0; i < rows; i += BLOCK_HEIGHT)
    for (int j = 0; j < columns; j += BLOCK_WIDTH)
      for (int k0 = 0; k0 < inner; k0 += DEPTH) {
        int height = min(BLOCK_HEIGHT, rows - i), width = min(BLOCK_WIDTH, columns - j);
        for (int k = k0; k < min(inner, k0 + DEPTH); k += RUN)
          add_runs(picked, i, part_from(a, 0, k), part_from(b, k, j), min(RUN, inner - k), height, width, k == k0,
                   sums);
        if (flip) put_flipped(sums, height, width, k0, out + j * rows + i, rows);
        else
          for (int r = 0; r < height; r++)
            put_row(sums + r * BLOCK_WIDTH, width, bias ? bias + j : 0, k0, out + pick(picked, i + r) * columns + j);
      }
}
