"""The one path from a stored generator to sentences, for the stage, the API and the command."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.concepts.critics.critic import Critic
from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.generations.bans import NO_BAN
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.endpoints import Endpoint
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import Candidate, Output
from ordo.concepts.generations.wishes import PLAIN, Request, Wishes
from ordo.concepts.generators.load import load_network, pretrained_encoder
from ordo.concepts.generators.packed import Packer, can_pack
from ordo.concepts.generators.settings import CARD, GeneratorSettings
from ordo.concepts.words.lexicon import tag
from ordo.errors import OrdoError
from ordo.settings import NONE
from ordo.training.devices import choose_device
from ordo.training.language_model import LanguageModel

Writer = Decoder | Endpoint
_Order = Sequence[str]


def open_writer(
    folder: Path,
    generator: GeneratorSettings,
    settings: GenerationSettings,
    models: Mapping[str, Path],
    replies: Path | None = None,
    device: str | None = None,
    critic: Path | None = None,
) -> Writer:
    """`models` has the pretrained models that are used unchanged."""
    if generator.endpoint:
        shots = [(shot["order"], shot["sentence"]) for shot in read_card(folder / CARD)["shots"]]
        return Endpoint(generator.endpoint, shots, settings.max_tokens, replies)
    weights = models[generator.model] if generator.shares_model else folder
    network = load_network(weights, generator, folder).to(choose_device(device))
    name = settings.language_model
    judge = None if name == NONE else LanguageModel(models[name], "bos_token", device)
    sense = None
    if critic:
        model = models[read_critic_card(critic).model]
        shared = pretrained_encoder(network, generator, folder) if model == weights else None
        sense = Critic(critic, models, device, shared)
    packer = None
    if settings.weights == "fp16" and can_pack(network.model.device):
        packer = Packer(part.model for part in (network, judge, sense) if part)
    return Decoder(network, generator, settings, judge=judge, critic=sense, packer=packer)


def write(writer: Writer, orders: Sequence[_Order], request: Request = PLAIN) -> list[Output]:
    """Each set's candidates, best first."""
    if isinstance(writer, Endpoint):
        if request.varied or request.wishes != Wishes() or request.ban:
            raise OrdoError(
                "an endpoint takes no tense, length, variety or words to avoid; use a local model"
            )
        return writer.write(orders)
    if writer.packer:
        writer.packer.expect(len(orders))
    decoder = replace(writer, in_order=request.keep_order, ban=request.ban)
    if request != PLAIN:
        decoder = _changed(decoder, margin=None)  # It keeps only what may be best for a plain one.
    if request.count > 1:
        width, search = 2 * request.count, writer.settings.search
        search = search and search.model_copy(update={"drafts": max(search.drafts, width)})
        decoder = _changed(decoder, beams=max(writer.settings.beams, width), search=search)
    # A search that is steered writes from an order, since only an order shows a concept's form.
    firm = _changed(decoder, search=None, input="order", guarantee=True)
    first = firm if request.keep_order else decoder
    pools = [
        # If the ban leaves no sentence, one that breaks it comes with a warning.
        output.candidates or replace(first, ban=NO_BAN).write([order])[0].candidates
        for order, output in zip(orders, first.write(orders), strict=True)
    ]
    longest = max(writer.settings.max_tokens, 2 * (request.wishes.min_words or 0) + 8)
    return list(map(Output, _steer(_changed(firm, max_tokens=longest), orders, pools, request)))


def _changed(decoder: Decoder, **settings: object) -> Decoder:
    return replace(decoder, settings=decoder.settings.model_copy(update=settings))


def _steer(
    decoder: Decoder, orders: Sequence[_Order], pools: list[list[Candidate]], request: Request
) -> list[list[Candidate]]:
    """Where the first search fails the wishes or lacks variety, search again."""
    wishes, varied, turn = request.wishes, request.count * request.varied, 0
    while True:
        chosen = [_choose(*pair, request) for pair in zip(orders, pools, strict=True)]
        pending = [
            index
            for index, found in enumerate(chosen)
            if len(found) < varied or (not turn and wishes.unmet(orders[index], found[0].sentence))
        ]
        if not pending or turn > varied:
            return chosen
        plans, wanted = [], []
        for index in pending:
            order, draft = list(orders[index]), chosen[index][0].sentence
            if wishes.unmet(order, draft):
                wanted.append(wishes)
                order = order if request.keep_order else chosen[index][0].order
            else:
                wanted.append(replace(wishes, unlike=tuple(x.sentence for x in chosen[index])))
                shift = 0 if request.keep_order else (turn + 1) % len(order)
                order = order[-shift:] + order[:-shift]
            plans.append(wishes.restated(order, pools[index][0].sentence))
        for index, output in zip(pending, decoder.write(plans, wanted), strict=True):
            pools[index] += [
                Candidate.of(orders[index], x.sentence, x.plan, x.log_probability, x.tokens)
                for x in output.candidates
                if all(x.sentence != other.sentence for other in pools[index])
            ]
        turn += 1


def _choose(order: _Order, pool: list[Candidate], request: Request) -> list[Candidate]:
    """Those that are as good as the best in coverage, order and wishes."""
    if request == PLAIN and not any(map(tag, order)):
        return pool  # As the generation's settings rank them, which is what its scores are of.
    kept, unmet = request.keep_order, request.wishes.unmet
    faults = [
        (-x.coverage, kept and x.order != list(order), len(unmet(order, x.sentence))) for x in pool
    ]
    chosen: list[Candidate] = []
    for each, fault in zip(pool, faults, strict=True):
        apart = Wishes(unlike=tuple(other.sentence for other in chosen if request.varied))
        if fault == min(faults) and apart.is_new(each.sentence):
            chosen.append(each)
    return chosen[: request.count]
