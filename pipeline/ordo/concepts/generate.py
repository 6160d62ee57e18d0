"""Write a sentence for each planned set, shard by shard. No reference is read."""

import inspect
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ordo.concepts import (
    alignment,
    beams,
    constraints,
    decoding,
    endpoints,
    formats,
    generator_settings,
    lexicon,
    outputs,
    search,
    writers,
)
from ordo.concepts.generation_settings import GenerationSettings
from ordo.concepts.networks import base, build, causal, seq2seq, shortlist
from ordo.concepts.plans import read_orders, read_plan_card
from ordo.concepts.sets import WRITTEN
from ordo.errors import OrdoError
from ordo.files.cards import read_card
from ordo.files.digests import digest, file_sha256, path_digest
from ordo.permutations import best, canonical, local_search, scores
from ordo.training import curves, devices, pretrained
from ordo.training.shards import cut, write_shards

_CODE = (
    *(alignment, beams, constraints, decoding, endpoints, formats, generator_settings, lexicon),
    *(outputs, search, writers, base, build, causal, seq2seq, shortlist),
    *(best, canonical, local_search, scores, devices, pretrained),
)
"""All that computes a shard."""


def generate_sentences(
    settings: GenerationSettings,
    generator: Path,
    plan: Path,
    store: Path,
    replies: Path,
    folder: Path,
) -> None:
    planned = read_plan_card(plan)
    if planned.settings.sets != settings.sets:
        raise OrdoError(f"the plan {plan.name} orders other sets; name one of {settings.sets}")

    @cache
    def writer() -> writers.Writer:
        return writers.open_writer(generator, settings, replies)

    def write(orders: Sequence[list[str]], path: Path) -> None:
        outputs.write_outputs(path, writer().write(orders))

    recipe = digest(
        settings.model_dump(exclude={"sets", "generator", "plan", "shard_sets", "coco"}),
        path_digest(generator),
        [file_sha256(Path(inspect.getfile(part))) for part in (*_CODE, generate_sentences)],
    )
    notes = planned.notes + _notes(generator)
    card = outputs.GenerationCard(settings.sets, planned.oracle, notes, settings.model_dump())
    cards = {outputs.CARD: asdict(card)}
    if curve := curves.read_curve(generator):
        cards[curves.FILE] = asdict(curve)
    splits = {
        split: [orders[0] for orders in read_orders(plan, split)] for split in sorted(WRITTEN)
    }
    shards = cut(splits, settings.shard_sets)
    write_shards(shards, write, outputs.SCHEMA, recipe, store, folder, cards)


def _notes(generator: Path) -> list[str]:
    settings = generator_settings.read_generator_settings(generator)
    notes = []
    if settings.stand_in_for:
        model = settings.endpoint.model if settings.endpoint else settings.model
        notes.append(f"stand-in: {model} for {settings.stand_in_for}")
    if settings.examples.limit == read_card(generator / generator_settings.CARD)["examples"]:
        notes.append(f"subset: trained on a slice of {settings.examples.limit:,} sentences")
    return notes
