"""Where a generator's parts lie, in a workspace or in an export, and copying one to the other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from ordo.artifacts.atomic import copy
from ordo.artifacts.cards import read_card, write_card
from ordo.concepts.critics.settings import read_critic_card
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import CARD, read_generation_card
from ordo.concepts.generators.settings import CHATS, EXAMPLES, read_generator_settings
from ordo.concepts.plans.stored import read_plan_card
from ordo.concepts.sets.stored import SPLITS
from ordo.errors import OrdoError
from ordo.ready.find import pretrained
from ordo.settings import NONE


@dataclass(frozen=True)
class GeneratorParts:
    settings: GenerationSettings
    generator: Path
    plan: Path
    planner: "GeneratorParts | None"
    """The generator whose sentences give the orders, under the strategy `generated`."""
    locate: Callable[[str], Path]
    """It finds a pretrained model by its name in params."""
    exported: bool
    """Whether it is from an export, so that somebody else may have chosen its settings."""
    critic: Path | None = None

    @cached_property
    def models(self) -> dict[str, Path]:
        """The pretrained models that it and its planner use unchanged."""
        generator = read_generator_settings(self.generator)
        names = {self.settings.language_model}
        if generator.shares_model:
            names.add(generator.model)
        if self.critic:
            names.add(read_critic_card(self.critic).model)
        folders = {name: self.locate(name) for name in sorted(names - {NONE})}
        return folders | (self.planner.models if self.planner else {})

    @classmethod
    def of_run(cls, name: str, artifact: Callable[[str, str], Path]) -> Self:
        """Find the parts of a generation in a workspace. `artifact(table, name)` finds each."""
        card = read_generation_card(artifact("generations", name))
        if card.oracle:
            raise OrdoError(f"{name} takes its orders from the references; export another run")
        settings = GenerationSettings.parse(card.settings, name)
        plan = artifact("plans", settings.plan)
        planning_run = read_plan_card(plan).settings.generation
        planner = None if planning_run == NONE else cls.of_run(planning_run, artifact)
        generator = artifact("generators", settings.generator)
        critic = None if settings.critic == NONE else artifact("critics", settings.critic)
        return cls(settings, generator, plan, planner, partial(artifact, "models"), False, critic)

    @classmethod
    def of_export(cls, folder: Path, root: Path | None = None) -> Self:
        """Find the parts of an export. A planner lies inside one, whose `root` has its models."""
        card = folder / CARD
        generator = folder / "generator"
        plan = folder / "plan"
        if not card.is_file() or not generator.is_dir():
            raise OrdoError(f"{folder} is not an exported generator; make one with `ordo export`")
        settings = GenerationSettings.parse(read_card(card)["settings"], str(card))
        root = root or folder
        generated = read_plan_card(plan).settings.strategy == "generated"
        planner = cls.of_export(plan / "generation", root) if generated else None
        critic = None if settings.critic == NONE else folder / "critic"
        return cls(settings, generator, plan, planner, partial(pretrained, root), True, critic)

    @property
    def files(self) -> list[Path | str]:
        """All that its answers depend on, with its settings as text."""
        files: list[Path | str] = [self.settings.model_dump_json(), self.generator, self.plan]
        if self.critic:
            files.append(self.critic)
        files += self.models.values()
        if self.planner:
            files += self.planner.files
        return files

    def export(self, folder: Path) -> None:
        """Copy its own files. `ordo export` adds the pretrained models."""
        # The dataset stays behind: its licence may not allow copies.
        data = (EXAMPLES, CHATS, *(f"{split}.parquet" for split in SPLITS))
        copy(self.generator, folder / "generator", *data)
        copy(self.plan, folder / "plan", *data)
        if self.critic:
            copy(self.critic, folder / "critic")
        if self.planner:
            self.planner.export(folder / "plan" / "generation")
        write_card(folder / CARD, settings=self.settings.model_dump())
