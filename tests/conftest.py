import os

# The matrices are small, and BLAS threads only fight over them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
