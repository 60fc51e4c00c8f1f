"""Calls into kernels.wasm. Each function has the signature and result of the NumPy operation of its name.

The kernels trust the sizes they are given, so shapes are checked here.
"""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np

from untaught.basics import Array

_SCRATCH = np.empty(256 * 256, np.float32)  # DEPTH * WIDTH in matmul.c


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name("kernels.wasm")))


def _call(name: str, arrays: list[Array | None], *sizes: int) -> None:
    """Pass arrays by address. Outputs are contiguous already, so only inputs are ever copied."""
    held = [None if x is None else np.ascontiguousarray(x) for x in arrays]
    kernel = getattr(_library(), name)
    kernel.restype = None
    kernel(*[0 if x is None else x.ctypes.data for x in held], *sizes)


def _expect(shape: tuple[int, ...], *arrays: Array | None) -> None:
    for x in arrays:
        if x is not None and x.shape != shape:
            raise ValueError(f"expected an array of shape {shape}, not {x.shape}")


def _empty(*shape: int) -> Array:
    return np.empty(shape, np.float32)


def _by_rows(name: str, x: Array, *others: Array) -> Array:
    out = _empty(*x.shape)
    _call(name, [x, *others, out], x.size // x.shape[-1], x.shape[-1])
    return out


def _square(per_head: Array) -> tuple[int, int, int, int]:
    batch, length, heads, _ = per_head.shape
    return batch, heads, length, length


def matmul(a: Array, b: Array, bias: Array | None = None) -> Array:
    (rows, inner), columns = a.shape, b.shape[1]
    _expect((inner, columns), b)
    _expect((columns,), bias)
    out = _empty(rows, columns)
    flip_a, flip_b = a.flags.f_contiguous, b.flags.f_contiguous
    operands = [a.T if flip_a else a, b.T if flip_b else b, bias, out, _SCRATCH]
    _call("matmul", operands, rows, inner, columns, flip_a, flip_b)
    return out


def sum_rows(x: Array) -> Array:
    rows, width = x.shape
    out = np.zeros(width, np.float32)
    _call("sum_rows", [x, out], rows, width)
    return out


def sum_squares(x: Array) -> float:
    out = _empty(1)
    _call("sum_squares", [x, out], x.size)
    return float(out[0])


def relu(x: Array) -> Array:
    out = _empty(*x.shape)
    _call("relu", [x, out], x.size)
    return out


def relu_backward(d_out: Array, out: Array) -> Array:
    _expect(out.shape, d_out)
    d_x = _empty(*out.shape)
    _call("relu_backward", [d_out, out, d_x], out.size)
    return d_x


def layer_norm(x: Array, gain: Array, bias: Array) -> Array:
    _expect(x.shape[-1:], gain, bias)
    return _by_rows("layer_norm", x, gain, bias)


def layer_norm_backward(d_out: Array, x: Array, gain: Array) -> tuple[Array, Array, Array]:
    _expect(x.shape, d_out)
    _expect(x.shape[-1:], gain)
    d_x, d_gain, d_bias = _empty(*x.shape), np.zeros_like(gain), np.zeros_like(gain)
    _call("layer_norm_backward", [d_out, x, gain, d_x, d_gain, d_bias], x.size // gain.size, gain.size)
    return d_x, d_gain, d_bias


def softmax(x: Array) -> Array:
    return _by_rows("softmax", x)


def log_softmax(x: Array) -> Array:
    return _by_rows("log_softmax", x)


def causal_pattern(q: Array, k: Array) -> Array:
    _expect(q.shape, k)
    pattern = _empty(*_square(q))
    _call("causal_pattern", [q, k, pattern, _SCRATCH], *q.shape)
    return pattern


def causal_pattern_backward(d_out: Array, q: Array, k: Array, pattern: Array) -> tuple[Array, Array]:
    _expect(q.shape, k)
    _expect(_square(q), d_out, pattern)
    d_scores, d_q, d_k = _empty(*pattern.shape[2:]), _empty(*q.shape), _empty(*q.shape)
    _call("causal_pattern_backward", [d_out, q, k, pattern, d_scores, d_q, d_k, _SCRATCH], *q.shape)
    return d_q, d_k


def mix_values(pattern: Array, v: Array) -> Array:
    _expect(_square(v), pattern)
    z = _empty(*v.shape)
    _call("mix_values", [pattern, v, z, _SCRATCH], *v.shape)
    return z


def mix_values_backward(d_out: Array, pattern: Array, v: Array) -> tuple[Array, Array]:
    _expect(v.shape, d_out)
    _expect(_square(v), pattern)
    d_pattern, d_v = _empty(*pattern.shape), _empty(*v.shape)
    _call("mix_values_backward", [d_out, pattern, v, d_pattern, d_v, _SCRATCH], *v.shape)
    return d_pattern, d_v


def adam_update(
    weight: Array, grad: Array, memory: Array, beta1: float, beta2: float, rate: float, epsilon: float
) -> None:
    _expect(weight.shape, grad)
    _expect((2, *weight.shape), memory)
    numbers = np.array([1 - beta1, 1 - beta2, rate, epsilon], np.float32)
    new_weight, new_memory = np.ascontiguousarray(weight), np.ascontiguousarray(memory)
    _call("adam_update", [new_weight, grad, new_memory, numbers], weight.size)
    # Free when they are the same arrays, as they are unless the caller's were not contiguous.
    weight[...], memory[...] = new_weight, new_memory
