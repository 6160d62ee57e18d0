from pathlib import Path

from ordo.artifacts.store import is_kept, keep, restore
from ordo.concepts.generators.examples import gather_examples, write_examples
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.ready.find import open_export
from ordo.training.curves import write_curve
from ordo.training.devices import processes
from stages.runner import parallel_stage
from stages.store import checkpoint
from stages.workspace import LOGS, SCRATCH, artifact, entry


def _train(
    settings: GeneratorSettings,
    sets: Path,
    plan: Path,
    model: Path,
    resume: Path,
    logs: Path,
    kept: Path,
) -> None:
    """Train from the checkpoint `resume`, if there is one, and store the generator at `kept`."""
    examples, held_out = gather_examples(settings, sets, plan)
    trained = None
    if settings.tune and settings.traits.network:
        trained = finetune(settings, model, examples, held_out, resume, logs)
    if processes().is_main_process:
        with keep(kept) as folder:
            write_examples(folder, settings, examples, model)
            if trained:
                network, curve = trained
                network.save(folder)
                write_curve(folder, curve)


@parallel_stage
def train_generator(name: str) -> None:
    """Fine-tune a generator on a plan's orders. An endpoint, or one with `tune: false`, is not."""
    settings = entry("generators", name, GeneratorSettings)
    # DVC reruns this stage for a new `stand_in_for`. That key is dropped, and the trained model is
    # kept in the local store, so that such a rerun trains nothing.
    settings = settings.model_copy(update={"stand_in_for": None})
    sets = artifact("concept_sets", settings.sets)
    plan = artifact("plans", settings.plan)
    model = artifact("models", settings.model)
    start = [open_export(settings.start_from, "concepts")] if settings.start_from else []
    resume = checkpoint("train_generator", settings, sets, plan, model, *start)
    kept = SCRATCH / "generators" / f"{resume.stem}-{processes().device.type}"
    if not is_kept(kept):
        _train(settings, sets, plan, model, resume, LOGS / "generators" / name, kept)
    if processes().is_main_process:
        restore(kept, artifact("generators", name))
        resume.unlink(missing_ok=True)
