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
    """A search over plans: draft from the set, and write again from the drafts' orders."""

    drafts: PositiveInt = 5
    """How many sentences are drafted from the unordered set."""
    plans: PositiveInt = 2
    """The most orders that are taken from the drafts and written from."""
    realise: Literal["incomplete", "all"] = "incomplete"
    """Which drafts give an order: `incomplete` for those that rank above the first draft with
    every concept, or `all`."""
    agreement: NonNegativeFloat = 0.0
    """The weight of a sentence's n-gram overlap with the other candidates, beside its
    log-probability."""


class GenerationSettings(Settings):
    """A run that writes a sentence for each held-out concept set."""

    sets: Name
    """The entry of `concept_sets` to write for."""
    generator: Name
    """The entry of `generators` that writes."""
    plan: Name
    """The entry of `plans` whose orders the generator is given. It need not be the plan that the
    generator was trained on."""
    input: Literal["order", "set"] = "order"
    """`order` shows the generator the plan's order. `set` shows it the set, and ignores the
    plan."""
    beams: PositiveInt = 4
    """The width of the beam search."""
    max_tokens: int = Field(default=40, ge=2)
    """The longest sentence, or the longest reply of an endpoint, in tokens."""
    length_penalty: NonNegativeFloat = 1.0
    """A candidate's score is divided by this power of its length. With a `language_model`, keep
    it at 0.5 or less: a higher one favours long, bland sentences."""
    no_repeat: NonNegativeInt = 3
    """No run of this many tokens comes twice in a sentence. 0 allows any repeat."""
    margin: PositiveFloat | None = None
    """Save time by dropping a beam whose log-probability is this far below that of a rival with
    as many concepts. It is not used when a user asks for a constraint or for several sentences."""
    weights: Literal["fp32", "fp16"] = "fp32"
    """`fp16` rounds the models' weights. From the second set on it packs them too, which takes
    some seconds once and then writes faster. It has an effect only on an x86 CPU."""
    search: SearchSettings | None = None
    """Search over plans. The generator must be trained with `examples.unordered` above 0."""
    guarantee: bool = False
    """Prefer the candidate with the most concepts and, if it still lacks one, force it in with a
    constrained search. With no guarantee, search, language model or critic, the likeliest beam
    wins, as in the paper."""
    language_model: Slot = NONE
    """An entry of `models`: a causal language model that scores how natural each candidate is."""
    language_weight: PositiveFloat = 0.5
    """The weight of the language model's log-probability. The generator's has a weight of 1."""
    critic: Slot = NONE
    """An entry of `critics`, which helps to rank the candidates and gives each its `sense`."""
    critic_weight: PositiveFloat = 8.0
    """The weight of the logarithm of a candidate's sense."""
    stock_penalty: NonNegativeFloat = 0.0
    """What a candidate's score loses if it opens with "A man", "A woman" or "The man"."""
    ideas: bool = False
    """Search twice, from the plan and from its reverse, and drop beams that only reword a likelier
    one. It needs `tidy`, and no `search`."""
    second_prompt: str | None = None
    """Another prompt for the generator, with `{}` where the concepts go. It is tried for sets
    whose best sentence has a sense under 0.8. It needs `ideas` and a `critic`."""
    tidy: bool = False
    """Search only for one whole sentence, with a capital and a full stop. It needs `guarantee`."""
    clause_concepts: PositiveInt | None = None
    """A set with more concepts than this is written as clauses of up to this many, joined by
    semicolons."""
    batch_size: PositiveInt | None = None
    """The sets in a batch. By default, as many as make 1,024 beams on CUDA, or 128 elsewhere."""
    shard_sets: PositiveInt = 128
    """The sets that are written between two saves. It grows to hold a batch, if `batch_size` or
    CUDA asks for a larger one."""
    coco: list[Literal["meteor", "spice"]] = Field(default_factory=list)
    """The metrics that need Java to add for the test split: `meteor`, `spice` or both."""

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
