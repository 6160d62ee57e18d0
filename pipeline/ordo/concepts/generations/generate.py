"""Write a sentence for each planned set, shard by shard. No reference is read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card
from ordo.artifacts.digests import digest, path_digest
from ordo.concepts.generations.endpoints import EndpointWriter
from ordo.concepts.generations.search import shard_size
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import CARD, SCHEMA, GenerationCard, write_rankings
from ordo.concepts.generations.writer import LocalWriter, open_writer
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
    """`store` keeps the finished shards between runs, and `replies` an endpoint's replies."""
    generator_settings = read_generator_settings(generator)
    device = processes().device

    @cache
    def writer() -> LocalWriter | EndpointWriter:
        """Load the models only if a shard is missing."""
        return open_writer(
            generator, generator_settings, settings, models, replies, critic_folder=critic
        )

    def write_shard(orders: Sequence[list[str]], path: Path) -> None:
        write_rankings(path, writer().write(orders))

    recipe = digest(
        settings.model_dump(exclude={"sets", "generator", "plan", "shard_sets", "coco"}),
        [path_digest(part) for part in (generator, critic) if part],
        [path_digest(models[name]) for name in models if name == settings.language_model],
        uses_bf16(generator_settings.training.precision, device),
    )
    splits = {
        split: [orders[0] for orders in read_orders(plan, split)] for split in sorted(WRITTEN)
    }
    size = settings.shard_sets if generator_settings.endpoint else shard_size(settings, device)
    cards = _cards(settings, generator, plan)
    write_shards(cut(splits, size), write_shard, SCHEMA, recipe, store, folder, cards)


def _cards(settings: GenerationSettings, generator: Path, plan: Path) -> dict[str, dict[str, Any]]:
    """Return the generation's card and its generator's learning curve, by their file names."""
    plan_card = read_plan_card(plan)
    notes = list(plan_card.notes)
    generator_settings = read_generator_settings(generator)
    limit = generator_settings.examples.limit
    if generator_settings.tune and limit == read_card(generator / GENERATOR_CARD)["examples"]:
        notes.append(f"subset: trained on a slice of {limit:,} sentences")
    # A plan may depend on the card, and asking for another metric must not make that plan stale.
    without_metrics = {**settings.model_dump(), "coco": []}
    cards = {CARD: asdict(GenerationCard(settings.sets, plan_card.oracle, notes, without_metrics))}
    curve = curves.read_curve(generator)
    if curve:
        cards[curves.FILE] = asdict(curve)
    return cards
