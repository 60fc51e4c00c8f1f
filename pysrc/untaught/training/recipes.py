"""How the Transformer is started and trained."""

from dataclasses import asdict, dataclass

from untaught.nn.optim import Adam, Muon, UpdateRule

WARM_UP, COOL_DOWN = 0.05, 0.4  # shares of a lap
LATER_LAPS = 0.25  # training on past the end runs at this share of the rates


@dataclass(frozen=True)
class Recipe:
    steps: int
    batch_size: int
    rate: float  # Adam's
    beta1: float
    embed_rate_gain: float = 1
    muon_rate_gain: float = 0  # 0 leaves the attention matrices to Adam too
    embed_std: float = 0.2
    embed_gain: float = 2.5
    query_key_gain: float = 1
    layers: int = 2
    heads: int = 4
    width: int = 64
    attention_only: bool = False
    weight_decay: float = 0
    muon_for_blocks: bool = False  # the feed-forward matrices too

    @property
    def changes(self) -> list[tuple[str, float]]:
        """From the defaults. A part that a later release adds is at its default, so is not among them."""
        return sorted((k, float(v)) for k, v in asdict(self).items() if v != getattr(Recipe, k, None))

    def rule_for(self, weight: str) -> UpdateRule:
        if self.muon_rate_gain and (".attn." in weight or (self.muon_for_blocks and ".mlp.W_" in weight)):
            return Muon(self.rate * self.muon_rate_gain)
        return Adam(self.rate * (self.embed_rate_gain if weight == "W_E" else 1), self.beta1, 0.95)

    def rate_scale(self, step: int) -> float:
        """Rise, hold, then fall in a straight line to zero at the end of the lap."""
        lap, within = divmod(step, self.steps)
        rising = (within + 1) / (WARM_UP * self.steps)
        falling = (self.steps - within) / (COOL_DOWN * self.steps)
        return min(1.0, rising, falling) * (LATER_LAPS if lap else 1)


MUON = Recipe(
    steps=400, batch_size=8, rate=0.001, beta1=0.3, embed_rate_gain=4, muon_rate_gain=25, query_key_gain=0.3
)
ADAM = Recipe(steps=1600, batch_size=4, rate=0.002, beta1=0.5)
