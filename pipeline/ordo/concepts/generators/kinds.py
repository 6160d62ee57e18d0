"""The table of generators. A new kind is a module and a line here. No torch."""

from typing import NamedTuple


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
