"""The public `score_orderer`: a system's run, with no workspace."""

from collections.abc import Iterable, Mapping, Sequence

from ordo.permutations.canonical import canonical
from ordo.scores import Scores, named_systems
from ordo.sentences.evaluation.score import as_documents, score_orders
from ordo.systems.answers import ORDER, Asker
from ordo.systems.settings import Decoder


def score_orderer(
    system: object,
    test: Iterable[Sequence[str]],
    *,
    train: Iterable[Sequence[str]] | None = None,
    valid: Iterable[Sequence[str]] = (),
    against: Mapping[str, object] | None = None,
    decoder: Decoder = "best",
) -> Scores:
    """Shuffle each test document, have `system` order it, and score the orders.

    Documents are lists of sentences in their true order. With `train`, each system that has `fit`
    is fitted first. `against` has other systems by name, each for a paired test.
    """
    gold = as_documents(test, "test")
    questions = [canonical(document) for document in gold]
    training = None if train is None else as_documents(train, "train")
    validation = as_documents(valid, "valid")

    def predict(name: str, orderer: object) -> list[list[str]]:
        asker = Asker(orderer, name, ORDER, decoder)
        if training is not None and asker.trainable:
            asker.fit(training, validation)
        answers = asker.ask_all(questions, "test document")
        return [answer.arranged(items) for answer, items in zip(answers, questions, strict=True)]

    predicted = predict(type(system).__name__, system)
    others = {name: predict(name, other) for name, other in named_systems(against).items()}
    return score_orders(predicted, gold, against=others)
