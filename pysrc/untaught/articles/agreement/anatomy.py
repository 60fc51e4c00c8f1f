"""How the machine draws this model, which has no stream: the heads' mix goes straight to the read-out."""

import numpy as np

from untaught.basics import Array
from untaught.figures.kit.anatomy import Dissection, Head, Layer, blamed, dissect, row, short
from untaught.nn import ops
from untaught.probes.parts import head_name
from untaught.vectors import lengths

from .model import AgreementModel


@dissect.register
def dissect_one_layer(model: AgreementModel, tokens: Array, answer: int | None) -> Dissection:
    names = [head_name((0, head)) for head in range(model.cfg.n_heads)]
    logits, cache = model.trace(tokens)
    gradients = blamed(model, tokens, logits, cache, answer)
    q, k, v, pattern, z = (cache[f"blocks.0.attn.hook_{name}"][0] for name in ("q", "k", "v", "pattern", "z"))
    words, start = cache["hook_embed"][0], cache["blocks.0.hook_resid_pre"][0, -1]
    d_z = gradients["blocks.0.attn.hook_z"][0] if gradients else np.zeros_like(z)
    d_start = gradients["hook_embed"][0, -1] if gradients else np.zeros_like(start)
    heads = [
        Head(
            name=name,
            attention=pattern[head],
            flow=short(pattern[head] * lengths(v[:, head])),
            size=float(lengths(z[head])),
            blame=float(lengths(d_z[head])),
        )
        for head, name in enumerate(names)
    ]
    sums = {
        "embedding": [
            row("the blank’s embedding", words[-1]),
            row("+ its position", start - words[-1]),
            row("= what its query is made from", start),
        ],
        "read-out": [row("the mix", z.ravel())],
    }
    return Dissection(
        embeddings=words,
        layers=[Layer(heads=heads, block=None)],
        streams=[start, z.ravel()],
        guesses=[None, ops.softmax(logits)[0]],
        blames=[d_start, d_z.ravel()],
        adds=False,
        heads={
            name: (q[head], k[:, head], pattern[head], v[:, head], z[head]) for head, name in enumerate(names)
        },
        sums=sums,
    )
