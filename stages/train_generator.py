from ordo.artifacts.atomic import new_folder
from ordo.concepts.generators.examples import gather_examples, write_examples
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.ready.find import open_export, starting_point
from ordo.training.curves import write_curve
from ordo.training.devices import processes
from stages.workspace import artifact, checkpoint, listed_entry, parallel_stage


@parallel_stage
def train_generator(name: str) -> None:
    """Fine-tune a generator on a plan's orders. An endpoint, or one with `tune: false`, is not."""
    settings = listed_entry("generators", name, GeneratorSettings)
    sets, plan = artifact("concept_sets", settings.sets), artifact("plans", settings.plan)
    model = artifact("models", settings.model)
    examples, held_out = gather_examples(settings, sets, plan)
    start = [open_export(starting_point(x), "concepts") for x in [settings.start_from] if x]
    resume = checkpoint("train_generator", settings, sets, plan, model, *start)
    trained = (
        settings.tune
        and settings.traits.network
        and finetune(settings, model, examples, held_out, resume)
    )
    if processes().is_main_process:
        with new_folder(artifact("generators", name)) as folder:
            write_examples(folder, settings, examples, model)
            if trained:
                network, curve = trained
                network.save(folder)
                write_curve(folder, curve)
        resume.unlink(missing_ok=True)
