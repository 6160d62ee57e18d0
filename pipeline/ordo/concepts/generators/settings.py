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
CARD = "generator.json"
EXAMPLES = "examples.jsonl"
CHATS = "examples-chat.jsonl"


def model_input(concepts: Sequence[str], form: Format, prompt: str, as_set: bool = False) -> str:
    """Return the text that a generator reads: `prompt`, with the concepts in place of its `{}`."""
    show = unordered_input if as_set else ordered_input
    return prompt.replace("{}", show(concepts, form))


def ordered_input(order: Sequence[str], form: Format) -> str:
    """Show concepts in order, in one of Table 5's formats or in Appendix C's prompt."""
    order = list(map(untagged, order))
    if form == "token":
        return f"{' '.join(canonical(order))} {ORDERING} {' '.join(order)} {ORDERING}"
    if form == "prompt":
        return f"{PROMPT} {' '.join(order)} ->"
    return (", " if form == "commas" else " ").join(order)


def unordered_input(concepts: Sequence[str], form: Format) -> str:
    """Show concepts marked as a set, so that one model can both choose an order and obey one."""
    order = canonical(list(map(untagged, concepts)))
    return f"set: {ordered_input(order, 'spaces' if form == 'token' else form)}"


def messages(order: Sequence[str], ordered: bool, sentence: str = "") -> list[dict[str, str]]:
    """Return a chat with Table 4's or Appendix B's question and, if it is given, the answer."""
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
    """Which training rows a generator learns from. By default all, as they are, as in the paper."""

    limit: PositiveInt | None = None
    """Draw this many distinct sentences, by the three weights below. Every plan gets the same
    ones. For a fixed cost, more sentences do as well as more epochs, or better."""
    sentence_weight: PositiveFloat = 1.0
    """How much likelier a sentence with a capital is to be drawn than a lower-case caption. With
    the next two keys, it makes CommonGen's train split more like its dev split."""
    size_weight: PositiveFloat = 1.0
    """How much likelier a row is to be drawn for each further concept that it has."""
    rarity: float = Field(default=0.0, ge=0)
    """A row's weight falls with this power of its concepts' frequency."""
    tidy: bool = False
    """Give each sentence a capital and a full stop."""
    unordered: float = Field(default=0.0, ge=0, le=1)
    """The share of examples that show the concepts as a set, marked as one, in place of the plan's
    order. A generation's `search` and `input: set` need it above 0."""


class EndpointSettings(ServerSettings):
    """A language model behind a server, which is sent the concept paper's prompts."""

    api: Literal["chat", "completions"] = "chat"
    """`chat` sends messages. `completions` sends the prompt of the paper's Appendix C, for a
    hosted fine-tuned model."""
    ordered: bool = False
    """Ask for the plan's order, with the prompt of Appendix B. Otherwise ask only for all the
    concepts."""
    shots: NonNegativeInt = 0
    """How many training examples are shown first, with their sentences."""


class LoraSettings(Settings):
    """A low-rank adapter (Hu et al. 2021)."""

    rank: PositiveInt = 8
    """The rank of the change to each adapted layer."""
    modules: list[str] = Field(default_factory=list)
    """The linear layers to adapt, by the last part of their names. By default, all."""


class GeneratorSettings(Settings):
    """A pretrained model that learns to write a sentence from concepts in order."""

    sets: Name
    """The entry of `concept_sets` to train on."""
    plan: Name
    """The entry of `plans` that orders the training sets."""
    model: Slot
    """The entry of `models` to start from, or `none` for the kind `endpoint`."""
    kind: str = "seq2seq"
    """`seq2seq` (BART, T5), `causal` (GPT-2 and the like), `bert-gen-masked`, `bert-gen` or
    `endpoint`. `bert-gen-masked` is the published BERT-Gen, which fills a `[MASK]` in the next
    token's place. `bert-gen` predicts from the token before, and so reads half as many tokens."""
    format: Format = "token"
    """How the concepts are shown: `spaces`, `commas` or `token`, as in the paper's Table 5, or
    `prompt`, as in its Appendix C."""
    prompt: str = "{}"
    """The model's input, with `{}` where the formatted concepts go. Use it for an instruction, or
    for T5's prefix."""
    tune: bool = True
    """With `false`, the model is used as it is."""
    lora: LoraSettings | None = None
    """Train and store only a LoRA adapter. It needs a `format` other than `token`."""
    adapter_share: float = Field(default=1.0, gt=0, le=1)
    """The share of the trained adapter that is kept. Less keeps more of what the model knew."""
    start_from: str | None = Field(default=None, min_length=1)
    """A ready or exported generator, whose adapter is trained further. `model` and `lora` must be
    the same as its own. With `training.epochs: 0`, it is scored as it is."""
    examples: ExampleSettings = ExampleSettings()
    """Which training rows are used, and how they are shown."""
    training: TrainingSettings = TrainingSettings()
    """The training loop's settings."""
    dropout: float | None = Field(default=None, ge=0, lt=1)
    """This replaces every dropout rate of the model. For one epoch, 0 did better than 0.1."""
    freeze_embeddings: bool = False
    """Leave the input and output embeddings untrained, which saves time."""
    shortlist: bool = False
    """Score only the tokens of the training sentences and of a set's own concepts. This is faster
    and scored no worse, but the model can write no other token."""
    endpoint: EndpointSettings | None = None
    """The server, for the kind `endpoint`."""
    stand_in_for: str | None = None
    """The paper's model that this one replaces. Results then call it a stand-in."""

    @property
    def traits(self) -> Kind:
        return KINDS[self.kind]

    @property
    def shares_model(self) -> bool:
        """Whether the pretrained weights stay as they are, and so are not stored again."""
        return bool(self.traits.network) and (self.lora is not None or not self.tune)

    def input(self, concepts: Sequence[str], as_set: bool = False) -> str:
        return model_input(concepts, self.format, self.prompt, as_set)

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
