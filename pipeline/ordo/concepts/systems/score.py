"""The public `score_strategy` and `score_generator`: a system's run, with no workspace."""

from collections.abc import Iterable, Mapping, Sequence

from ordo.concepts.evaluation.score import score_sentences
from ordo.concepts.evaluation.statistics import tau
from ordo.concepts.sets.parsing import Row
from ordo.concepts.sets.prepare import group_rows, mend_sets
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.systems.questions import as_writer, examples, questions
from ordo.errors import OrdoError
from ordo.scores import Scores, as_items, compared, named_systems, signature, table
from ordo.systems.answers import ORDER, WRITE, Answer, Asker
from ordo.systems.settings import Decoder

Pairs = Iterable[tuple[str | Sequence[str], str | Sequence[str]]]
"""Each set's concepts, with its reference or references."""


def score_strategy(
    system: object,
    test: Pairs,
    *,
    train: Pairs | None = None,
    valid: Pairs = (),
    against: Mapping[str, object] | None = None,
    decoder: Decoder = "best",
) -> Scores:
    """Have `system` order each test set, and score the order against the closest reference's.

    With `train`, each system that has `fit` is fitted first. `against` has other systems by name.
    """
    data = _Splits(test, train, valid)

    def score(name: str, strategy: object) -> Scores:
        answers = data.answers(Asker(strategy, name, ORDER, decoder))
        pairs = zip(answers, questions(data.test), strict=True)
        orders = [answer.arranged(concepts) for answer, concepts in pairs]
        measure = tau(data.test, orders)
        listed = [", ".join(order) for order in orders]
        rows = table(range(len(orders)), order=listed, tau=measure.per_set)
        signed = signature(sets=len(orders))
        return Scores({"tau": measure.score}, {"tau": measure.interval()}, rows, signed)

    ours = score(type(system).__name__, system)
    others = {name: score(name, other) for name, other in named_systems(against).items()}
    return compared(ours, others, "tau")


def score_generator(
    system: object,
    test: Pairs,
    *,
    train: Pairs | None = None,
    valid: Pairs = (),
    against: Mapping[str, object] | None = None,
) -> Scores:
    """Have `system` write a sentence for each test set, and score it as `score_sentences` does.

    With `train`, each system that has `fit` is fitted first. `against` has other systems by name.
    """
    data = _Splits(test, train, valid)

    def predict(name: str, generator: object) -> list[str | None]:
        answers = data.answers(Asker(as_writer(generator), name, WRITE))
        return [answer.sentence for answer in answers]

    return score_sentences(
        predict(type(system).__name__, system),
        [concept_set.concepts for concept_set in data.test],
        [concept_set.references for concept_set in data.test],
        against={name: predict(name, other) for name, other in named_systems(against).items()},
    )


class _Splits:
    def __init__(self, test: Pairs, train: Pairs | None, valid: Pairs) -> None:
        self.test = _sets(test, "test")
        self.train = None if train is None else _sets(train, "train")
        self.valid = _sets(valid, "valid")
        if not self.test:
            raise OrdoError("test is empty; give at least one set")

    def answers(self, asker: Asker) -> list[Answer]:
        if self.train is not None and asker.trainable:
            asker.fit(examples(self.train), examples(self.valid))
        return asker.ask_all(questions(self.test), "test set")


def _sets(pairs: Pairs, what: str) -> list[ConceptSet]:
    rows = []
    for index, pair in enumerate(as_items(pairs, what)):
        place = f"{what}[{index}]"
        concepts, references = as_items(pair, f"{place}, a set and its references,", 2)
        words = concepts if isinstance(concepts, str) else as_items(concepts, place)
        sentences = [references] if isinstance(references, str) else as_items(references, place)
        if not sentences or not all(isinstance(text, str) for text in [*words, *sentences]):
            raise OrdoError(f"{place} should have concepts and at least one reference, as text")
        rows.append(Row.parse(words, sentences, place))
    return mend_sets(group_rows(rows))
