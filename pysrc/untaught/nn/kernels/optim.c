// The arithmetic of the two optimisers.
#include "simd.h"

// `mean` is followed by the running average of the square.
KERNEL adam_update(float *weight, const float *grad, float *mean, int count, float fade1, float fade2,
                   float rate, float epsilon) {
  float *square = mean + count;
  EACH_VECTOR(count, {
    vec g = GET(grad), m = GET(mean), s = GET(square);
    m += fade1 * (g - m);
    s += fade2 * (g * g - s);
    PUT(mean, m);
    PUT(square, s);
    PUT(weight, GET(weight) - rate * m / ((vec)wasm_f32x4_sqrt((v128_t)s) + epsilon));
  });
}

// The product of a matrix and its own transpose is symmetric, so half of it can be copied.
static void times_transpose(Matrix m, float *out, int size, int inner) {
  multiply(size, size, inner, m, transposed(m), 0, out, size, ONLY_LOWER_RESULT);
  int whole = size & ~3;
  for (int i = 0; i < whole; i += 4)
    for (int j = 0; j < i; j += 4) transpose_4x4(out + i * size + j, size, out + j * size + i, size);
  for (int i = whole; i < size; i++)
    for (int j = 0; j < i; j++) out[j * size + i] = out[i * size + j];
}

// `spare` is as large as the matrix; `squares` has room for two matrices of `rows` by `rows`.
KERNEL orthogonalise(const float *matrix, float *out, float *spare, float *squares, int rows, int columns) {
  float *gram = squares, *polynomial = squares + rows * rows;
  float shrink = 1 / (__builtin_sqrtf(dot(matrix, matrix, rows * columns)) + 1e-7f);
  EACH_VECTOR(rows * columns, PUT(spare, GET(matrix) * shrink));
  for (int turn = 0; turn < 5; turn++) {
    Matrix x = {turn % 2 ? out : spare, columns, 1};
    times_transpose(x, gram, rows, columns);
    // A symmetric matrix may be read either way, and by columns it packs faster.
    times_transpose((Matrix){gram, 1, rows}, polynomial, rows, rows);
    EACH_VECTOR(rows * rows, PUT(polynomial, 2.0315f * GET(polynomial) - 4.7750f * GET(gram)));
    for (int i = 0; i < rows; i++) polynomial[i * rows + i] += 3.4445f;
    multiply(rows, columns, rows, (Matrix){polynomial, 1, rows}, x, 0, turn % 2 ? spare : out, columns, FULL);
  }
}
