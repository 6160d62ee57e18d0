"""From orders of concepts to candidate sentences, by a free or a forced beam search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import torch

from ordo.concepts.generations.beam_search.beams import Beam, BeamLimits, run_beams
from ordo.concepts.generations.beam_search.forced import ForcedBeam, run_forced_beams
from ordo.concepts.generations.beam_search.pruning import Margin
from ordo.concepts.generations.constraints import Constraint
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.generators.examples import tidy
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.settings import Format, model_input
from ordo.concepts.words.alignment import with_capitals
from ordo.concepts.words.lexicon import tag
from ordo.errors import OrdoError
from ordo.training.batches import chunks

_AnyBeam = TypeVar("_AnyBeam", bound=Beam)

_CUDA_ROWS = 1024
"""The hypotheses in a batch on CUDA, where `batch_size` is not set."""
_OTHER_ROWS = 128


class SetTooLongError(OrdoError):
    """One concept set is more than the model reads."""


class Query(NamedTuple):
    """Concepts in the order to write from, and the constraints on their sentence."""

    order: Sequence[str]
    constraints: Sequence[Constraint] = ()


@dataclass(frozen=True)
class BeamSearch:
    """A network, how it is shown concepts, and how widely it searches."""

    network: Network
    format: Format
    prompt: str
    limits: BeamLimits
    as_set: bool = False
    """Whether the concepts are shown as a set, so that the network chooses their order."""
    margin: float | None = None
    tidy: bool = False
    """Whether each candidate is given a capital and a full stop."""
    batch_size: int | None = None

    def free(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        """Return each query's likeliest sentences, best first. They may lack concepts."""
        beams = []
        for (order, constraints), source in zip(queries, self._sources(queries), strict=True):
            size = self.margin_for(order)
            margin = Margin(size) if size else None
            beams.append(Beam(self.network, source, order, constraints, margin))
        for batch in self._batches(beams):
            run_beams(self.network, batch, self.limits)
        return list(map(self._candidates, beams))

    def forced(self, queries: Sequence[Query], keep_order: bool) -> list[list[Candidate]]:
        """Return each query's likeliest sentences among those with every concept, best first."""
        beams = [
            ForcedBeam(self.network, source, order, constraints, self.limits, keep_order)
            for (order, constraints), source in zip(queries, self._sources(queries), strict=True)
        ]
        for batch in self._batches(beams):
            run_forced_beams(self.network, batch, self.limits)
        return list(map(self._candidates, beams))

    def rescored(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Return the candidates with their log-probability under this search's input."""
        rescored = []
        for batch in chunks(candidates, self._sets_per_batch()):
            targets = self.network.targets([candidate.sentence for candidate in batch])
            targets = [target[: self.network.longest] for target in targets]
            sources = self._sources([Query(candidate.order) for candidate in batch])
            scores = self.network.score(sources, targets).tolist()
            for candidate, score, target in zip(batch, scores, targets, strict=True):
                rescored.append(replace(candidate, log_probability=score, tokens=len(target)))
        return rescored

    def margin_for(self, order: Sequence[str]) -> float | None:
        """A tag such as `_V` is met by choosing among the candidates, so it needs them all."""
        return None if any(map(tag, order)) else self.margin

    def _sources(self, queries: Sequence[Query]) -> list[list[int]]:
        orders = [query.order for query in queries]
        texts = [model_input(order, self.format, self.prompt, self.as_set) for order in orders]
        sources = self.network.sources(texts)
        for order, source in zip(orders, sources, strict=True):
            if len(source) > self.network.longest:
                raise SetTooLongError(
                    f"the set that starts with `{order[0]}` takes {len(source)} tokens, and the "
                    f"model {self.network.longest}; give fewer or shorter concepts"
                )
        return sources

    def _batches(self, beams: Sequence[_AnyBeam]) -> list[list[_AnyBeam]]:
        return chunks(sorted(beams, key=lambda beam: len(beam.source)), self._sets_per_batch())

    def _sets_per_batch(self) -> int:
        return self.batch_size or _default_batch_size(self.limits.width, self.network.model.device)

    def _candidates(self, beam: Beam) -> list[Candidate]:
        plan = [] if self.as_set else beam.concepts
        by_sentence: dict[str, Candidate] = {}
        for tokens, log_probability in beam.best(self.limits.length_penalty)[: self.limits.width]:
            sentence = with_capitals(beam.text(tokens), beam.concepts)
            if sentence and self.tidy:
                sentence = tidy(sentence)
            candidate = Candidate.of(beam.concepts, sentence, plan, log_probability, len(tokens))
            by_sentence.setdefault(sentence, candidate)
        return list(by_sentence.values())


def shard_size(settings: GenerationSettings, device: torch.device) -> int:
    """Return the sets in a shard, which holds a whole batch if a user or CUDA asks for one."""
    if settings.batch_size or device.type == "cuda":
        batch_size = settings.batch_size or _default_batch_size(settings.beams, device)
        return max(settings.shard_sets, batch_size)
    return settings.shard_sets


def _default_batch_size(width: int, device: torch.device) -> int:
    rows = _CUDA_ROWS if device.type == "cuda" else _OTHER_ROWS
    return max(rows // width, 1)
