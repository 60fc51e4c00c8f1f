"""A whole model as one run of bytes: a JSON header, then its arrays, which are used where they lie."""

import json
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

import numpy as np

from untaught.basics import Array
from untaught.large.bpe import BytePairs
from untaught.large.eight_bit import EightBit, EightBitTable, rounded, rounded_weight
from untaught.large.pretrained import Pretrained
from untaught.nn.transformer import TransformerConfig

CONTEXT = 256  # positions that are kept
SPARED = 8
HEADER_BYTES, ALIGNMENT = 32_768, 64
_TABLE = ("whole", "scales", "mean", "spared", "exact")


def _table(model: Pretrained) -> dict[str, Array]:
    _, cache = model.trace("The largest dimensions are much the same for any text, so one sentence will do.")
    sizes = np.square(cache["ln_final.hook_normalized"][0, 1:]).mean(axis=0)
    spared, mean = np.sort(sizes.argsort()[-SPARED:]), model.W_E.mean(axis=0, dtype=float).astype(np.float32)
    centred = model.W_E - mean
    exact, centred[:, spared] = centred[:, spared].astype(np.float16), 0
    parts = (*rounded(centred), mean, spared.astype(np.int32), exact)
    return {f"W_E/{name}": part for name, part in zip(_TABLE, parts, strict=True)}


def pack(model: Pretrained) -> bytes:
    spellings, shapes = model.vocabulary.spellings, {}
    arrays = _table(model) | {
        "W_pos": model.W_pos[:CONTEXT],
        "spellings": np.frombuffer(b"".join(spellings), np.uint8),
        "lengths": np.array(list(map(len, spellings)), np.uint8),
        "merges": model.vocabulary.merges.astype(np.uint16),
    }
    for name, weight in model.weights.items():
        if ".W_" in name:
            shapes[name] = weight.shape
            arrays[f"{name}/whole"], arrays[f"{name}/scales"] = rounded_weight(name, weight)
        elif "." in name:
            arrays[name] = weight
    config = asdict(replace(model.cfg, n_ctx=len(arrays["W_pos"])))
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header = json.dumps({"config": config, "shapes": shapes, "layout": layout}).encode()
    assert len(header) <= HEADER_BYTES
    padded = (array.tobytes() + bytes(-array.nbytes % ALIGNMENT) for array in arrays.values())
    return b"".join([header.ljust(HEADER_BYTES), *padded])


def unpack(content: Array) -> Pretrained:
    """From an array of bytes, which the model goes on using."""
    header, start = json.loads(content[:HEADER_BYTES].tobytes()), HEADER_BYTES
    arrays: dict[str, Any] = {}
    for name, (dtype, shape) in header["layout"].items():
        array = arrays[name] = np.ndarray(shape, dtype, content, start)
        start += array.nbytes + -array.nbytes % ALIGNMENT
    letters, ends = arrays.pop("spellings").tobytes(), arrays.pop("lengths").cumsum().tolist()
    vocabulary = BytePairs([letters[a:b] for a, b in pairwise([0, *ends])], arrays.pop("merges"))
    arrays["W_E"] = EightBitTable(*(arrays.pop(f"W_E/{name}") for name in _TABLE))
    for name, shape in header["shapes"].items():
        arrays[name] = EightBit(name, tuple(shape), arrays.pop(f"{name}/whole"), arrays.pop(f"{name}/scales"))
    return Pretrained(TransformerConfig(**header["config"]), arrays, vocabulary)
