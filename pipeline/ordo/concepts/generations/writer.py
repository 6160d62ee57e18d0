"""The one path from a stored generator to sentences, for the stage, the API and the command."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ordo.artifacts.cards import read_card
from ordo.concepts.critics.critic import Critic, SentenceEncoder
from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.generations.beam_search.beams import BeamLimits
from ordo.concepts.generations.constraints import DifferentFrom, OneSentence, is_varied
from ordo.concepts.generations.decoding import ProposeAndRank
from ordo.concepts.generations.endpoints import EndpointWriter
from ordo.concepts.generations.proposers import (
    TIDY,
    DistinctIdeas,
    Fallback,
    FromPlan,
    PlanSearch,
    Proposer,
    WhereDoubted,
)
from ordo.concepts.generations.ranking import Ranker, WeightedScorer, stock_opening_scores
from ordo.concepts.generations.request import PLAIN, Request
from ordo.concepts.generations.search import BeamSearch, Query
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import Candidate, Ranking
from ordo.concepts.generators.load import keeps_pretrained_encoder, load_network
from ordo.concepts.generators.network import Network
from ordo.concepts.generators.settings import CARD, GeneratorSettings
from ordo.concepts.words.lexicon import tag
from ordo.kernels.packed import Packer, can_pack
from ordo.settings import NONE
from ordo.training.devices import autocast, choose_device
from ordo.training.language_model import LanguageModel

_Order = Sequence[str]


@dataclass(frozen=True)
class LocalWriter:
    """Loaded models, from which it puts together the proposers and scorers for each request."""

    network: Network
    generator: GeneratorSettings
    settings: GenerationSettings
    judge: LanguageModel | None = None
    critic: Critic | None = None
    packer: Packer | None = None

    def write(self, orders: Sequence[_Order], request: Request = PLAIN) -> list[Ranking]:
        """Return each set's candidates, best first."""
        if self.packer:
            self.packer.expect(len(orders))
        precision = self.generator.training.precision
        with torch.inference_mode(), autocast(precision, self.network.model.device):
            decode = self._decoder(request, retrying=False)
            pools = decode([Query(order, request.ban_constraints) for order in orders])
            for order, pool in zip(orders, pools, strict=True):
                if not pool:  # A sentence that breaks the ban, with a warning, is better than none.
                    pool += decode([Query(order)])[0]
            self._retry(orders, pools, request)
        return [
            Ranking(_best_for(request, order, pool))
            for order, pool in zip(orders, pools, strict=True)
        ]

    def _retry(
        self, orders: Sequence[_Order], pools: list[list[Candidate]], request: Request
    ) -> None:
        """Add to the pools that fail the request's style, or lack varied sentences."""
        decode = self._decoder(request, retrying=True)
        varied_count = request.count if request.varied else 0
        for turn in range(varied_count + 1):
            queries = {}
            for index, (order, pool) in enumerate(zip(orders, pools, strict=True)):
                best = _best_for(request, order, pool)
                fails_style = turn == 0 and request.style_faults(order, best[0].sentence)
                if fails_style or len(best) < varied_count:
                    queries[index] = _retry_query(request, order, pool, turn)
            if not queries:
                return
            for index, candidates in zip(queries, decode([*queries.values()]), strict=True):
                pools[index] += _new_for_set(orders[index], candidates, pools[index])

    def _decoder(self, request: Request, retrying: bool) -> ProposeAndRank:
        # Only an order can show the network which sequence and which inflections are wanted.
        follows_order = retrying or request.keep_order
        guaranteed = follows_order or self.settings.guarantee
        search = self._search(request, retrying)
        return ProposeAndRank(
            proposers=self._proposers(search, request, follows_order),
            ranker=self._ranker(follows_order, guaranteed),
            fallbacks=self._fallbacks(search, request, retrying) if guaranteed else [],
            keep_order=request.keep_order,
            clause_concepts=self.settings.clause_concepts,
        )

    def _search(self, request: Request, retrying: bool) -> BeamSearch:
        settings = self.settings
        max_tokens = settings.max_tokens
        if retrying:
            max_tokens = max(max_tokens, 2 * (request.min_words or 0) + 8)
        limits = BeamLimits(
            width=_width(settings.beams, request),
            max_tokens=min(max_tokens, self.network.longest),
            length_penalty=settings.length_penalty,
            no_repeat=settings.no_repeat,
        )
        return BeamSearch(
            self.network,
            self.generator.format,
            self.generator.prompt,
            limits,
            # Pruning is safe only with no constraints, and only for the best sentence.
            margin=settings.margin if request == PLAIN else None,
            tidy=settings.tidy,
            batch_size=settings.batch_size,
        )

    def _proposers(
        self, search: BeamSearch, request: Request, follows_order: bool
    ) -> list[Proposer]:
        settings = self.settings
        if settings.search and not follows_order:
            limits = replace(search.limits, width=_width(settings.search.drafts, request))
            drafting = replace(search, limits=limits, as_set=True)
            return [PlanSearch(drafting, search, settings.search)]
        if not settings.ideas:
            as_set = settings.input == "set" and not follows_order
            return [FromPlan(replace(search, as_set=as_set), TIDY if settings.tidy else ())]
        reverse = not request.keep_order
        proposers: list[Proposer] = [DistinctIdeas(search, reverse)]
        if settings.second_prompt and self.critic:
            second = DistinctIdeas(replace(search, prompt=settings.second_prompt), reverse)
            proposers.append(WhereDoubted(self.critic, second))
        return proposers

    def _fallbacks(self, search: BeamSearch, request: Request, retrying: bool) -> list[Fallback]:
        """Return ever firmer searches, since a sentence reads best when it is least forced."""
        forced = partial(search.forced, keep_order=request.keep_order)
        last_resort = Fallback(forced, whole_sentences=False)
        if not self.settings.tidy:
            return [last_resort]
        fallbacks = [Fallback(forced, whole_sentences=True)]
        if not self.settings.ideas:  # With `ideas`, this search has been made already.
            fallbacks.insert(0, Fallback(search.free, whole_sentences=True))
        if not retrying:  # A set that is retried has a whole sentence to fall back on.
            fallbacks.append(last_resort)
        return fallbacks

    def _ranker(self, follows_order: bool, guaranteed: bool) -> Ranker | None:
        settings = self.settings
        scorers = []
        if settings.stock_penalty:
            scorers.append(WeightedScorer(settings.stock_penalty, stock_opening_scores))
        if self.judge:
            scorers.append(WeightedScorer(settings.language_weight, self.judge.of_beginnings))
        if self.critic:
            scorers.append(WeightedScorer(settings.critic_weight, partial(_log_sense, self.critic)))
        if settings.search and not follows_order:
            return Ranker(scorers, settings.length_penalty, settings.search.agreement)
        return Ranker(scorers, settings.length_penalty) if scorers or guaranteed else None


def open_writer(
    folder: Path,
    generator: GeneratorSettings,
    settings: GenerationSettings,
    models: Mapping[str, Path],
    replies: Path | None = None,
    device: str | None = None,
    critic_folder: Path | None = None,
) -> LocalWriter | EndpointWriter:
    """Load the generator in `folder`. `models` has the pretrained models that it uses unchanged."""
    if generator.endpoint:
        shots = [(shot["order"], shot["sentence"]) for shot in read_card(folder / CARD)["shots"]]
        return EndpointWriter(generator.endpoint, shots, settings.max_tokens, replies)
    weights = models[generator.model] if generator.shares_model else folder
    network = load_network(weights, generator, folder).to(choose_device(device))
    judge = None
    if settings.language_model != NONE:
        judge = LanguageModel(models[settings.language_model], "bos_token", device)
    critic = None
    if critic_folder:
        encoder_folder = models[read_critic_card(critic_folder).model]
        if encoder_folder == weights and keeps_pretrained_encoder(network, generator, folder):
            encoder = SentenceEncoder(network.model.get_encoder(), network.tokeniser)
        else:
            encoder = SentenceEncoder.load(encoder_folder, device)
        critic = Critic(critic_folder, encoder)
    packer = None
    if settings.weights == "fp16" and can_pack(network.model.device):
        packer = Packer(part.model for part in (network, judge, critic) if part)
    return LocalWriter(network, generator, settings, judge, critic, packer)


def _width(beams: int, request: Request) -> int:
    """Several sentences need twice as many beams, since some beams repeat a sentence."""
    return max(beams, 2 * request.count) if request.count > 1 else beams


def _log_sense(critic: Critic, sentences: Sequence[str]) -> list[float]:
    return np.log(critic(sentences)).tolist()


def _best_for(request: Request, order: _Order, pool: list[Candidate]) -> list[Candidate]:
    """Return the candidates that are as good as any in coverage, then order, then style."""
    if request == PLAIN and not any(map(tag, order)):
        return pool  # The settings' own ranking is the one that a run's scores measure.

    def shortfall(candidate: Candidate) -> tuple[float, bool, int]:
        out_of_order = request.keep_order and candidate.order != list(order)
        style_faults = request.style_faults(order, candidate.sentence)
        return -candidate.coverage, out_of_order, len(style_faults)

    shortfalls = list(map(shortfall, pool))
    best: list[Candidate] = []
    for candidate, own_shortfall in zip(pool, shortfalls, strict=True):
        rivals = [other.sentence for other in best] if request.varied else []
        if own_shortfall == min(shortfalls) and is_varied(candidate.sentence, rivals):
            best.append(candidate)
    return best[: request.count]


def _retry_query(request: Request, order: _Order, pool: list[Candidate], turn: int) -> Query:
    """Ask for a sentence in the request's style or, if the pool has one, for a different one."""
    best = _best_for(request, order, pool)
    constraints = [*request.ban_constraints, OneSentence(), *request.style_constraints]
    plan = list(order)
    if request.style_faults(order, best[0].sentence):
        if not request.keep_order:
            plan = best[0].order
    else:
        constraints.append(DifferentFrom(tuple(candidate.sentence for candidate in best)))
        if not request.keep_order:  # Each turn starts from another concept.
            shift = (turn + 1) % len(plan)
            plan = plan[-shift:] + plan[:-shift]
    return Query(request.inflected_plan(plan, pool[0].sentence), constraints)


def _new_for_set(
    order: _Order, candidates: list[Candidate], pool: list[Candidate]
) -> list[Candidate]:
    """Return the candidates that the pool lacks, matched to the set and not to its inflections."""
    seen = {candidate.sentence for candidate in pool}
    return [
        Candidate.of(order, new.sentence, new.plan, new.log_probability, new.tokens)
        for new in candidates
        if new.sentence not in seen
    ]
