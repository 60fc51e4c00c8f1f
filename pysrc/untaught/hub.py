"""A GPT-2-family model in float32, from the Hugging Face Hub or a folder. Nothing is ever unpickled."""

import json
from os import PathLike
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HFValidationError, LocalEntryNotFoundError
from safetensors import SafetensorError
from safetensors.numpy import load_file

from untaught.basics import Array, Json, UntaughtError, quoted
from untaught.large.bpe import BytePairs
from untaught.large.pretrained import Pretrained
from untaught.nn import ops
from untaught.nn.model import Named, Weights
from untaught.nn.transformer import TransformerConfig

PINNED = {
    "gpt2": ("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"),
    "distilgpt2": ("distilbert/distilgpt2", None),
}
TITLES = {"gpt2": "GPT-2", "distilgpt2": "DistilGPT2"}
# Our forward pass has no other way to do these.
_REQUIRED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "layer_norm_epsilon": ops.NORM_EPSILON,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "add_cross_attention": False,
    "tie_word_embeddings": True,
}


def _file(name: str | PathLike[str], file: str) -> Path | None:
    if isinstance(name, PathLike) or (name not in PINNED and Path(name).is_dir()):
        return path if (path := Path(name, file)).is_file() else None
    repository, revision = PINNED.get(name, (name, None))
    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # each HTTP library that the hub has used has errors of its own
        if isinstance(error, EntryNotFoundError) and not isinstance(error, LocalEntryNotFoundError):
            return None
        cause = "that is no folder, nor a model’s name" if isinstance(error, HFValidationError) else None
        cause = cause or "the Hugging Face Hub has no such public model, or cannot be reached"
        raise UntaughtError(f"{quoted(name, 80)} could not be loaded: {cause}.") from error


def _needed(name: str | PathLike[str], file: str) -> Path:
    if path := _file(name, file):
        return path
    why = " Pickled weights are never opened." if file.endswith("safetensors") else ""
    raise UntaughtError(f"{quoted(name, 80)} has no {file}.{why}")


def _config(given: Json, name: object) -> TransformerConfig:
    for key, value in _REQUIRED.items():
        if (own := given.get(key, None if key == "model_type" else value)) != value:
            raise UntaughtError(
                f"Only GPT-2’s architecture can be loaded. {quoted(name, 80)} has {key} {quoted(own)}."
            )
    sizes = (given[key] for key in ("vocab_size", "n_positions", "n_layer", "n_head", "n_embd"))
    shape = dict(zip(("d_vocab", "n_ctx", "n_layers", "n_heads", "d_model"), sizes, strict=True))
    return TransformerConfig(
        **shape,
        embed_gain=1,
        act_fn="gelu",
        learned_positions=True,
        attn_biases=True,
        mlp_width=given.get("n_inner"),
    )


def _weights(stored: Weights, cfg: TransformerConfig) -> Weights:
    theirs = {
        name.removeprefix("transformer."): each.astype(np.float32, copy=False)
        for name, each in stored.items()
    }
    ours = {"W_E": theirs["wte.weight"], "W_pos": theirs["wpe.weight"]}
    for layer in range(cfg.n_layers):
        w = Named(ours, f"blocks.{layer}")

        def part(name: str, layer: int = layer) -> tuple[Array, Array]:
            return theirs.pop(f"h.{layer}.{name}.weight"), theirs.pop(f"h.{layer}.{name}.bias")

        (w.ln1.w, w.ln1.b), (joined, biases) = part("ln_1"), part("attn.c_attn")
        w.attn.W_Q, w.attn.W_K, w.attn.W_V = (
            ops.split_heads(each, cfg.n_heads) for each in np.hsplit(joined, 3)
        )
        w.attn.b_Q, w.attn.b_K, w.attn.b_V = biases.reshape(3, cfg.n_heads, cfg.d_head)
        output, w.attn.b_O = part("attn.c_proj")
        w.attn.W_O, (w.ln2.w, w.ln2.b) = output.reshape(cfg.n_heads, cfg.d_head, -1), part("ln_2")
        (w.mlp.W_in, w.mlp.b_in), (w.mlp.W_out, w.mlp.b_out) = part("mlp.c_fc"), part("mlp.c_proj")
    return ours | {"ln_final.w": theirs["ln_f.weight"], "ln_final.b": theirs["ln_f.bias"]}


def _tokeniser(name: str | PathLike[str]) -> BytePairs:
    if whole := _file(name, "tokenizer.json"):
        fields = json.loads(whole.read_bytes())
        added = {each["content"]: each["id"] for each in fields.get("added_tokens", ())}
        ids, merges = fields["model"]["vocab"] | added, fields["model"]["merges"]
    else:
        ids = json.loads(_needed(name, "vocab.json").read_bytes())
        merges = _needed(name, "merges.txt").read_text("utf-8").strip().split("\n")[1:]
    # Its files write each byte that is not a printable character as one from U+0100 on.
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    to_byte = dict(enumerate((byte for byte in range(256) if byte not in printable), 256))
    spellings = [token.translate(to_byte).encode("latin-1") for token in sorted(ids, key=ids.get)]
    pairs = (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)
    return BytePairs(
        spellings, np.array([(ids[left], ids[right]) for left, right in pairs], int).reshape(-1, 2)
    )


def load(name: str | PathLike[str]) -> Pretrained:
    try:
        cfg = _config(json.loads(_needed(name, "config.json").read_bytes()), name)
        return Pretrained(cfg, _weights(load_file(_needed(name, "model.safetensors")), cfg), _tokeniser(name))
    except UntaughtError:
        raise
    except (LookupError, TypeError, ValueError, SafetensorError) as error:
        raise UntaughtError(
            f"{quoted(name, 80)} is damaged, or is not laid out as GPT-2 is: {quoted(error, 80)}."
        ) from error
