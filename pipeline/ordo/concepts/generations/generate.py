"""Write a sentence for each planned set, shard by shard. No reference is read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ordo.artifacts.cards import read_card
from ordo.artifacts.digests import digest, path_digest
from ordo.concepts.generations.decoding import shard_size
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import CARD, SCHEMA, GenerationCard, write_outputs
from ordo.concepts.generations.writer import open_writer, write
from ordo.concepts.generators.settings import CARD as GENERATOR_CARD
from ordo.concepts.generators.settings import read_generator_settings
from ordo.concepts.plans.stored import read_orders, read_plan_card
from ordo.concepts.sets.stored import WRITTEN
from ordo.training import curves
from ordo.training.devices import processes, uses_bf16
from ordo.training.shards import cut, write_shards


def generate_sentences(
    settings: GenerationSettings,
    generator: Path,
    plan: Path,
    models: Mapping[str, Path],
    store: Path,
    replies: Path,
    folder: Path,
    critic: Path | None = None,
) -> None:
    planned, own = read_plan_card(plan), read_generator_settings(generator)
    writer = cache(lambda: open_writer(generator, own, settings, models, replies, critic=critic))

    def write_shard(orders: Sequence[list[str]], path: Path) -> None:
        write_outputs(path, write(writer(), orders))

    recipe = digest(
        settings.model_dump(exclude={"sets", "generator", "plan", "shard_sets", "coco"}),
        [path_digest(each) for each in (generator, critic) if each],
        [path_digest(models[name]) for name in models if name == settings.language_model],
        uses_bf16(own.training.precision, processes().device),
    )
    notes, limit = list(planned.notes), own.examples.limit
    if own.tune and limit == read_card(generator / GENERATOR_CARD)["examples"]:
        notes.append(f"subset: trained on a slice of {limit:,} sentences")
    # A plan may depend on the card, and a new metric must not start that again.
    written_with = {**settings.model_dump(), "coco": []}
    card = GenerationCard(settings.sets, planned.oracle, notes, written_with)
    cards = {CARD: asdict(card)}
    if curve := curves.read_curve(generator):
        cards[curves.FILE] = asdict(curve)
    splits = {
        split: [orders[0] for orders in read_orders(plan, split)] for split in sorted(WRITTEN)
    }
    shards = cut(
        splits, settings.shard_sets if own.endpoint else shard_size(settings, processes().device)
    )
    write_shards(shards, write_shard, SCHEMA, recipe, store, folder, cards)
