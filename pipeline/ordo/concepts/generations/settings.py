"""How a generator writes. No torch."""

from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ordo.settings import NONE, Name, Settings, Slot


class SearchSettings(Settings):
    drafts: PositiveInt = 5
    """Beams for writing from the set. The drafts' orders are the plans."""
    plans: PositiveInt = 2
    realise: Literal["incomplete", "all"] = "incomplete"
    """Whose plans are realised: those of the drafts above the first complete one, or of any."""
    agreement: NonNegativeFloat = 0.0
    """The weight, beside likelihood, of a sentence's n-gram agreement with the others."""


class GenerationSettings(Settings):
    sets: Name
    generator: Name
    plan: Name
    input: Literal["order", "set"] = "order"
    beams: PositiveInt = 4
    max_tokens: int = Field(default=40, ge=2)
    length_penalty: NonNegativeFloat = 1.0
    """Sentences are compared by log-probability over this power of their length."""
    no_repeat: NonNegativeInt = 3
    """No run of this many tokens comes twice. 0 allows any."""
    margin: PositiveFloat | None = None
    """Drop a beam whose log-probability is this far below a rival's with as many concepts."""
    weights: Literal["fp32", "fp16"] = "fp32"
    """How an x86 CPU keeps the weights of linear layers."""
    search: SearchSettings | None = None
    guarantee: bool = False
    """Decode under constraints when no candidate has every concept."""
    language_model: Slot = NONE
    """An entry of `models`, to judge the candidates' fluency."""
    language_weight: PositiveFloat = 0.5
    """Of its log-probability, beside 1 for the generator's."""
    critic: Slot = NONE
    """An entry of `critics`, which ranks the candidates and gives each its `sense`."""
    critic_weight: PositiveFloat = 8.0
    """Of the logarithm of a sentence's sense, beside 1 for its log-probability."""
    stock_penalty: NonNegativeFloat = 0.0
    """What a candidate loses for opening with "A man", "A woman" or "The man"."""
    ideas: bool = False
    """Search from the plan and from its reverse, and keep one wording of each idea."""
    second_prompt: str | None = None
    """In place of the generator's, for more ideas where the critic doubts the best sentence."""
    tidy: bool = False
    """Search only for one whole sentence, with a capital and a full stop."""
    clause_concepts: PositiveInt | None = None
    """A set with more is written as clauses of up to this many, joined by semicolons."""
    batch_size: PositiveInt | None = None
    """By default, what suits the device."""
    shard_sets: PositiveInt = 128
    """Or a batch, if `batch_size` or a GPU makes that larger."""
    coco: list[Literal["meteor", "spice"]] = Field(default_factory=list)
    """The metrics to add that need Java."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.search and self.input == "set":
            raise ValueError("input", "a search shows both the set and its orders; leave this out")
        if self.tidy and not self.guarantee:
            raise ValueError("tidy", "may leave a search with no sentence; set guarantee too")
        if self.ideas and (self.search or not self.tidy):
            raise ValueError("ideas", "needs tidy, and no search")
        if self.second_prompt is not None:
            if "{}" not in self.second_prompt:
                raise ValueError("second_prompt", "needs {} where the concepts go")
            if self.critic == NONE or not self.ideas:
                raise ValueError("second_prompt", "needs ideas and a critic")
        return self
