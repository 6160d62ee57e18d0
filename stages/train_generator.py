from ordo.concepts.finetune import finetune
from ordo.concepts.generator_settings import GeneratorSettings
from ordo.concepts.lessons import gather_examples, write_examples
from ordo.files.atomic import new_folder
from ordo.training.curves import write_curve
from ordo.training.devices import processes
from stages.workspace import SCRATCH, artifact, entry, fingerprint, run


def train_generator(name: str) -> None:
    """Fine-tune a generator on a plan's orders. An endpoint gets its examples, and no training."""
    settings = entry("generators", name, GeneratorSettings)
    sets, plan = artifact("concept_sets", settings.sets), artifact("plans", settings.plan)
    model = artifact("models", settings.model)
    examples, held_out = gather_examples(settings, sets, plan)
    checkpoint = SCRATCH / "checkpoints" / f"{fingerprint(settings, sets, plan, model)}.pt"
    trained = not settings.endpoint and finetune(settings, model, examples, held_out, checkpoint)
    if processes().is_main_process:
        with new_folder(artifact("generators", name)) as folder:
            write_examples(folder, settings, examples)
            if trained:
                network, curve = trained
                network.save(folder)
                write_curve(folder, curve)
        checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    run(train_generator, parallel=True)
