"""What a generator is made of, and how concepts are shown to it (Tables 4 and 5). No torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from ordo.artifacts.cards import read_card
from ordo.concepts.words.lexicon import untagged
from ordo.endpoints.settings import ServerSettings
from ordo.permutations.canonical import canonical
from ordo.settings import NONE, Name, Settings, Slot
from ordo.training.settings import TrainingSettings

Format = Literal["spaces", "commas", "token", "prompt"]

ORDERING = "[ORDERING]"
PROMPT = "Generate a sentence containing all the concepts in the concept set:"
_ORDERED_PROMPT = (
    "Given a concept list: [{}], please generate a sentence that aligns the ordering of the "
    "concepts:"
)
CARD, EXAMPLES, CHATS = "generator.json", "examples.jsonl", "examples-chat.jsonl"


def ordered_input(order: Sequence[str], form: Format) -> str:
    order = list(map(untagged, order))
    if form == "token":
        return f"{' '.join(canonical(order))} {ORDERING} {' '.join(order)} {ORDERING}"
    if form == "prompt":
        return f"{PROMPT} {' '.join(order)} ->"
    return (", " if form == "commas" else " ").join(order)


def unordered_input(concepts: Sequence[str], form: Format) -> str:
    """Marked as a set, so that one model can both choose an order and obey one."""
    order = canonical(list(map(untagged, concepts)))
    return f"set: {ordered_input(order, 'spaces' if form == 'token' else form)}"


def messages(order: Sequence[str], ordered: bool, sentence: str = "") -> list[dict[str, str]]:
    """For an endpoint and for hosted fine-tuning: the question and, if it is given, the answer."""
    listed = ", ".join(map(untagged, order))
    question = _ORDERED_PROMPT.format(listed) if ordered else f"{PROMPT} {listed}"
    turns = {"user": question, "assistant": sentence}
    return [{"role": role, "content": text} for role, text in turns.items() if text]


class Kind(NamedTuple):
    network: str | None
    """Its subclass of `Network`. With none, nothing is loaded or trained: a server writes."""
    prompted: bool = False
    """Whether it is a language model under a prompt, as in the paper's table 4."""


KINDS = {
    "seq2seq": Kind("ordo.concepts.generators.seq2seq:Seq2Seq"),
    "bert-gen": Kind("ordo.concepts.generators.bert_gen:BertGen"),
    "bert-gen-masked": Kind("ordo.concepts.generators.bert_gen:MaskedBertGen"),
    "causal": Kind("ordo.concepts.generators.causal:Causal", prompted=True),
    "endpoint": Kind(None, prompted=True),
}
"""A new kind of generator is a module and a line here."""


class ExampleSettings(Settings):
    """The defaults take every training row as it is, as the paper does."""

    limit: PositiveInt | None = None
    """Draw this many distinct sentences, with the three weights below."""
    sentence_weight: PositiveFloat = 1.0
    """How much likelier a whole sentence is drawn than a caption with no capital."""
    size_weight: PositiveFloat = 1.0
    """How much likelier a row is drawn for each concept more."""
    rarity: float = Field(default=0.0, ge=0)
    """A row's weight falls with this power of its concepts' frequency."""
    tidy: bool = False
    """Give each sentence a capital and a full stop."""
    unordered: float = Field(default=0.0, ge=0, le=1)
    """The share of examples that show a set, marked as one, in place of an order."""


class EndpointSettings(ServerSettings):
    api: Literal["chat", "completions"] = "chat"
    ordered: bool = False
    shots: NonNegativeInt = 0


class LoraSettings(Settings):
    rank: PositiveInt = 8
    modules: list[str] = Field(default_factory=list)
    """The linear layers to adapt, by the last part of their names. By default, all."""


class GeneratorSettings(Settings):
    sets: Name
    plan: Name
    model: Slot
    kind: str = "seq2seq"
    format: Format = "token"
    prompt: str = "{}"
    """The model's input, with `{}` where the formatted concepts go."""
    tune: bool = True
    lora: LoraSettings | None = None
    adapter_share: float = Field(default=1.0, gt=0, le=1)
    """How much of the trained adapter is kept. A part keeps more of what the model knew."""
    start_from: str | None = Field(default=None, min_length=1)
    """A ready or exported generator, whose adapter training goes on from."""
    examples: ExampleSettings = ExampleSettings()
    training: TrainingSettings = TrainingSettings()
    dropout: float | None = Field(default=None, ge=0, lt=1)
    freeze_embeddings: bool = False
    shortlist: bool = False
    """Score only the training sentences' tokens and the concepts' own, which saves time."""
    endpoint: EndpointSettings | None = None
    stand_in_for: str | None = None

    @property
    def traits(self) -> Kind:
        return KINDS[self.kind]

    @property
    def shares_model(self) -> bool:
        """Whether the pretrained weights stay as they are, and so are not stored again."""
        return bool(self.traits.network) and (self.lora is not None or not self.tune)

    def input(self, concepts: Sequence[str], as_set: bool = False) -> str:
        shown = unordered_input if as_set else ordered_input
        return self.prompt.replace("{}", shown(concepts, self.format))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kind not in KINDS:
            raise ValueError("kind", f"is {self.kind!r}; use {', '.join(KINDS)}")
        remote = not self.traits.network
        if remote != (self.endpoint is not None):
            raise ValueError("endpoint", "is needed by the kind endpoint, and by no other")
        if remote != (self.model == NONE):
            raise ValueError("model", "is none for the kind endpoint, and needed by the others")
        if "{}" not in self.prompt:
            raise ValueError("prompt", "needs {} where the concepts go")
        if remote and (self.prompt != "{}" or self.lora):
            raise ValueError("kind", "an endpoint has the paper's prompts, and takes no lora")
        if not self.tune and (self.lora or self.shortlist):
            raise ValueError("tune", "must be true for lora and for shortlist")
        if self.start_from and not self.lora:
            raise ValueError("start_from", "goes on from an adapter; set lora as that model has it")
        if self.adapter_share < 1 and not self.lora:
            raise ValueError("adapter_share", "is a share of an adapter; set lora too")
        if self.shares_model and self.format == "token":
            raise ValueError(
                "format", "token adds an embedding, which needs full tuning; use commas"
            )
        return self


def read_generator_settings(folder: Path) -> GeneratorSettings:
    return GeneratorSettings.parse(read_card(folder / CARD)["settings"], str(folder / CARD))
