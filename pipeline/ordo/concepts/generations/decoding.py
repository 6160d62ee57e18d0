"""From orders to ranked sentences with a local network: beams, search, and the guarantee."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from ordo.concepts.generations.beams import Beam, run_beams
from ordo.concepts.generations.constraints import ConstrainedBeam, concept_tokens
from ordo.concepts.generations.search import likely_plans, ranked
from ordo.concepts.generations.settings import GenerationSettings, SearchSettings
from ordo.concepts.generations.stored import Candidate, Output
from ordo.concepts.generators.formats import ordered_input, unordered_input
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.errors import OrdoError
from ordo.training.batches import chunks
from ordo.training.devices import autocast

_Order = Sequence[str]
_Pool = list[Candidate]


@dataclass(frozen=True)
class Decoder:
    network: Network
    generator: GeneratorSettings
    settings: GenerationSettings
    in_order: bool = False
    """Whether a sentence must keep the order given, as well as have the concepts."""

    def write(self, orders: Sequence[_Order]) -> list[Output]:
        precision, device = self.generator.training.precision, self.network.model.device
        with torch.inference_mode(), autocast(precision, device):
            if self.settings.search:
                pools = self._search(orders, self.settings.search)
            else:
                pools = self._free(orders, self.settings.beams, self.settings.input == "set")
            pools = [self._rank(order, pool) for order, pool in zip(orders, pools, strict=True)]
            if self.settings.guarantee:
                self._guarantee(orders, pools)
        return [Output(pool) for pool in pools]

    def _search(self, orders: Sequence[_Order], search: SearchSettings) -> list[_Pool]:
        """Draft from the set, realise the drafts' plans, and score all as written from the set."""
        pools = self._free(orders, search.drafts, as_set=True)
        plans = [
            (owner, plan)
            for owner, drafts in enumerate(pools)
            for plan in likely_plans(orders[owner], drafts, search)
        ]
        realised = self._free([plan for _, plan in plans], self.settings.beams, as_set=False)
        new = []
        for (owner, _), found in zip(plans, realised, strict=True):
            # Scoring costs a third of a search, so only a plan's best two sentences go on.
            for each in ranked(found, self.settings.length_penalty)[:2]:
                if all(each.sentence != other.sentence for other in pools[owner]):
                    new.append((owner, len(pools[owner])))
                    pools[owner].append(each)
        for batch in chunks(new, self.settings.batch_size):
            chosen = [pools[owner][place] for owner, place in batch]
            targets = [
                self.network.target(each.sentence)[: self.network.longest] for each in chosen
            ]
            scores = self.network([self._source(each.order, True) for each in chosen], targets)
            for (owner, place), score, target in zip(batch, scores.tolist(), targets, strict=True):
                pools[owner][place] = replace(
                    pools[owner][place], log_probability=score, tokens=len(target)
                )
        return pools

    def _guarantee(self, orders: Sequence[_Order], pools: list[_Pool]) -> None:
        lacking = [i for i, pool in enumerate(pools) if not self._satisfies(orders[i], pool[0])]
        plans = [pools[index][0].plan or orders[index] for index in lacking]
        beams = [
            ConstrainedBeam(
                self.network, self._source(plan, False), plan, self.in_order, self.settings
            )
            for plan in plans
        ]
        for index, plan, beam in zip(lacking, plans, self._run(beams), strict=True):
            found = self._candidates(plan, beam, as_set=False)
            # They go first as they are, as their scores are on another input than a search's.
            pools[index][:0] = [replace(each, constrained=True) for each in found]

    def _free(self, orders: Sequence[_Order], width: int, as_set: bool) -> list[_Pool]:
        network, longest = self.network, min(self.settings.max_tokens, self.network.longest)
        settings = self.settings.model_copy(update={"max_tokens": longest})
        sources = ((self._source(x, as_set), concept_tokens(network, x)) for x in orders)
        beams = [Beam(*source, width, network.end, settings) for source in sources]
        done = zip(orders, self._run(beams), strict=True)
        return [self._candidates(order, beam, as_set) for order, beam in done]

    def _run(self, beams: Sequence[Beam]) -> Sequence[Beam]:
        for batch in chunks(sorted(beams, key=lambda x: len(x.source)), self.settings.batch_size):
            run_beams(self.network, batch)
        return beams

    def _candidates(self, order: _Order, beam: Beam, as_set: bool) -> _Pool:
        found: dict[str, Candidate] = {}
        for each in beam.best():
            text, plan = self.network.text(each.tokens), [] if as_set else order
            candidate = Candidate.of(order, text, plan, each.log_probability, len(each.tokens))
            found.setdefault(text, candidate)
        return list(found.values())

    def _rank(self, order: _Order, pool: _Pool) -> _Pool:
        search = self.settings.search
        if not (search or self.settings.guarantee):
            return pool  # Plain beam search, as in the paper.
        best = ranked(pool, self.settings.length_penalty, search.agreement if search else 0.0)
        return sorted(best, key=lambda each: not self._satisfies(order, each))

    def _satisfies(self, order: _Order, candidate: Candidate) -> bool:
        return candidate.coverage == 1 and (not self.in_order or candidate.order == list(order))

    def _source(self, order: _Order, as_set: bool) -> list[int]:
        shown = unordered_input if as_set else ordered_input
        source = self.network.source(shown(order, self.generator.format))
        if len(source) > self.network.longest:
            raise OrdoError(
                f"the set that starts with `{order[0]}` takes {len(source)} tokens, and the model "
                f"{self.network.longest}; give fewer or shorter concepts"
            )
        return source
