"""The pretrained models that a generation uses unchanged. No torch."""

from collections.abc import Callable
from pathlib import Path

from ordo.concepts.generations.settings import GenerationSettings, JudgeSettings
from ordo.concepts.generators.settings import read_generator_settings


def shared_models(
    generator: Path,
    settings: GenerationSettings,
    find_model: Callable[[str], Path],
    find_judge: Callable[[JudgeSettings], Path],
) -> dict[str, Path]:
    own, judge = read_generator_settings(generator), settings.judge
    models = {own.model: find_model(own.model)} if own.shares_model else {}
    return models | ({judge.name: find_judge(judge)} if judge else {})
