"""A Transformer that someone else has trained, with its tokeniser."""

from numbers import Integral

from untaught.basics import UntaughtError, quoted
from untaught.large.bpe import BytePairs
from untaught.nn.transformer import Transformer
from untaught.nn.writing import Writer, check_luck
from untaught.streams import stream


class Pretrained(Transformer):
    vocabulary: BytePairs
    usual_text = "When Mary and John went to the store, John gave a drink to"

    def generate(self, text: str, *, temperature: float = 1, seed: int = 0, max_new_tokens: int = 30) -> str:
        """The text, and what the model writes after it."""
        check_luck(temperature, seed)
        if not isinstance(text, str):
            raise UntaughtError("generate needs one text. For several, call it once for each.")
        if not (isinstance(max_new_tokens, Integral) and max_new_tokens >= 0):
            raise UntaughtError(f"max_new_tokens must be a whole number, not {quoted(repr(max_new_tokens))}.")
        prompt, end = self._checked(text)[0], self.vocabulary.end
        writer = Writer(self, prompt, stream(seed, "display"), temperature)
        written = writer.write(min(len(prompt) + max_new_tokens, self.cfg.n_ctx + 1), end)
        return text + self.vocabulary.text(token for token in written if token != end)
