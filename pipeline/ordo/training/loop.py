"""The one training loop."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from tqdm import tqdm

from ordo.errors import OrdoError
from ordo.training.batches import StepBatch, epoch_batches, prefetched, rate_factor
from ordo.training.checkpoints import Checkpoint, Progress, trained_weights
from ordo.training.curves import Curve, CurvePoint
from ordo.training.devices import autocast, cpu_only, processes, tf32
from ordo.training.live import LiveLog
from ordo.training.settings import TrainingSettings

_UNREAD_STEPS = 32
"""Reading a loss waits for the GPU, so losses are read this many at a time."""


@dataclass(frozen=True)
class TrainingTask:
    """What the loop needs to know of a model and its data."""

    model: torch.nn.Module
    """Build it after `torch.manual_seed`. Parameters that require no gradient stay as they are."""
    loss: Callable[[torch.nn.Module, Any, int], torch.Tensor]
    """It takes the model, prepared examples and the epoch, calls the model once, and returns the
    sum of the examples' loss terms."""
    terms: Sequence[int]
    """How many loss terms (pairs, tokens) each example has. A step minimises their mean."""
    sizes: Sequence[int]
    """What each example costs, for `sort_by_size`."""
    validate: Callable[[], float]
    """Every process calls it, in fp32 with no gradients. See `devices.shared_map`."""
    measure: str
    """What `validate` returns. The lowest `loss` is best, and the highest of anything else."""
    rates: Mapping[str, float] = field(default_factory=dict)
    """Other learning rates, for the parameters whose names start with a key."""
    prepare: Callable[[Sequence[int], int], Any] = lambda indices, _: indices
    """It turns examples' indices and the epoch into what `loss` takes, a step ahead in a thread."""
    pretrained: bool = False
    """Whether the weights that it starts with are validated too, and kept if none beat them."""


def train(
    task: TrainingTask, settings: TrainingSettings, checkpoint_path: Path, logs: Path | None = None
) -> Curve:
    """Train `task.model`, and leave it with the weights that validated best.

    The run resumes from `checkpoint_path`. The caller deletes that once the model is stored.
    Its losses and validation scores are written to the folder `logs` as they come.
    """
    processes()  # Otherwise Accelerator would join the processes, with its own timeout.
    ddp = DistributedDataParallelKwargs(find_unused_parameters=True, broadcast_buffers=False)
    accelerator = Accelerator(cpu=cpu_only(), mixed_precision="no", kwargs_handlers=[ddp])
    if settings.gradient_checkpointing:
        _checkpoint_gradients(task.model)
    model = accelerator.prepare(task.model)
    optimiser = _optimiser(task, settings)
    checkpoint = Checkpoint(checkpoint_path, task.model, optimiser)
    progress = checkpoint.restore()
    log = LiveLog(logs if accelerator.is_main_process else None, task.measure)
    log.resume(progress.step)

    per_epoch = math.ceil(len(task.sizes) / settings.batch_size)
    steps = settings.epochs * per_epoch
    validation_steps = {
        math.ceil(per_epoch * number / settings.validations)
        for number in range(1, settings.validations + 1)
    }
    if (task.pretrained or not steps) and not progress.points:
        _validate_start(task, settings, progress)
        log.add_validation(progress.points[0])
    losses: list[torch.Tensor] = []
    unread_terms = 0
    hidden = not accelerator.is_main_process
    with (
        closing(checkpoint),
        closing(prefetched(task.prepare, task.sizes, settings, progress.step)) as batches,
        tqdm(desc="training", initial=progress.step, total=steps, disable=hidden) as bar,
    ):
        while progress.step < steps and not _out_of_patience(task, settings, progress.points):
            batch = next(batches)
            epoch, place = divmod(progress.step, per_epoch)
            # Dropout depends on the step alone, so there is no random state to save.
            _seed(settings.seed, progress.step, accelerator.process_index)
            with tf32():
                losses.append(_backward(task, settings, accelerator, model, batch, epoch))
            _update(optimiser, settings, rate_factor(settings, progress.step, steps))
            progress.step += 1
            unread_terms += sum(task.terms[index] for index in batch.indices)
            saving = accelerator.is_main_process and checkpoint.due
            validating = place + 1 in validation_steps
            if saving or validating or len(losses) == _UNREAD_STEPS:
                log.add_loss(progress.step, _read_losses(losses, unread_terms, progress))
                unread_terms = 0
            if validating:
                point = _validate(task, progress, progress.step / per_epoch)
                log.add_validation(point)
                bar.set_postfix({"loss": point.loss, f"valid {task.measure}": point.valid})
            if saving:
                checkpoint.save(progress)
            bar.update()
    task.model.load_state_dict(progress.best_weights, strict=False)
    task.model.eval()
    return Curve(task.measure, progress.points, _best(task, progress.points).step)


def _backward(
    task: TrainingTask,
    settings: TrainingSettings,
    accelerator: Accelerator,
    model: torch.nn.Module,
    batch: StepBatch,
    epoch: int,
) -> torch.Tensor:
    """Find the gradient of the batch's mean loss, however it is cut up. Return its summed loss."""
    if not task.model.training:
        training_mode(model)
    # Accelerate averages gradients over the processes, where their sum is wanted.
    scale = accelerator.num_processes / sum(task.terms[index] for index in batch.indices)
    weight = 0.0 if batch.idle else 1.0
    total = torch.zeros((), device=accelerator.device)
    for number, part in enumerate(batch.parts, 1):
        with accelerator.no_sync(model) if number < len(batch.parts) else nullcontext():
            with autocast(settings.precision, accelerator.device):
                loss = task.loss(model, part, epoch) * weight
            accelerator.backward(loss * scale)
        total += loss.detach()
    return accelerator.reduce(total, "sum")


def training_mode(model: torch.nn.Module) -> None:
    """Turn dropout on, but not in frozen layers.

    Attention that needs no gradient gets a fused kernel on Apple's MPS, which refuses dropout.
    """
    model.train()
    for module in model.modules():
        trained = [parameter.requires_grad for parameter in module.parameters()]
        if module.training and trained and not any(trained):
            module.eval()


def _read_losses(losses: list[torch.Tensor], terms: int, progress: Progress) -> float:
    """Move the latest steps' summed losses into `progress`. Return the mean of their terms."""
    sums = torch.stack(losses).tolist()
    for step, loss in enumerate(sums, progress.step - len(losses) + 1):
        _require_finite(loss, "training loss", step)
        progress.loss_sum += loss
    progress.loss_terms += terms
    losses.clear()
    return sum(sums) / terms


def _update(optimiser: torch.optim.Optimizer, settings: TrainingSettings, factor: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = group["full_rate"] * factor
    if settings.clip:
        parameters = [value for group in optimiser.param_groups for value in group["params"]]
        torch.nn.utils.clip_grad_norm_(parameters, settings.clip)
    optimiser.step()
    optimiser.zero_grad()


def _validate_start(task: TrainingTask, settings: TrainingSettings, progress: Progress) -> None:
    """Add the curve's point at step 0, with the loss on one pass's examples."""
    batch = epoch_batches(task.sizes, settings, 0)[0][:: settings.accumulation]
    with torch.no_grad():
        progress.loss_sum = task.loss(task.model.eval(), task.prepare(batch, 0), 0).item()
    progress.loss_terms = sum(task.terms[index] for index in batch)
    _validate(task, progress, 0)


def _validate(task: TrainingTask, progress: Progress, epoch: float) -> CurvePoint:
    task.model.eval()
    with torch.no_grad():
        valid = task.validate()
    _require_finite(valid, f"validation {task.measure}", progress.step)
    point = CurvePoint(progress.step, epoch, progress.loss_sum / progress.loss_terms, valid)
    progress.points.append(point)
    progress.loss_sum = 0.0
    progress.loss_terms = 0
    if _best(task, progress.points) is point:
        progress.best_weights = trained_weights(task.model)
    return point


def _best(task: TrainingTask, points: list[CurvePoint]) -> CurvePoint:
    return (min if task.measure == "loss" else max)(points, key=lambda point: point.valid)


def _out_of_patience(
    task: TrainingTask, settings: TrainingSettings, points: list[CurvePoint]
) -> bool:
    if not settings.patience or len(points) <= settings.patience:
        return False
    return _best(task, points) not in points[-settings.patience :]


def _optimiser(task: TrainingTask, settings: TrainingSettings) -> torch.optim.Optimizer:
    groups: dict[float, list[torch.Tensor]] = {}
    for name, value in task.model.named_parameters():
        if value.requires_grad:
            rates = (rate for start, rate in task.rates.items() if name.startswith(start))
            groups.setdefault(next(rates, settings.learning_rate), []).append(value)
    return torch.optim.AdamW(
        [{"params": values, "full_rate": rate} for rate, values in groups.items()],
        weight_decay=settings.weight_decay,
        fused=True,
    )


def _checkpoint_gradients(module: Any) -> None:
    """Trade time for memory in each pretrained model within `module`."""
    if getattr(module, "supports_gradient_checkpointing", False):
        module.activation_checkpointing_enable({"use_reentrant": False})
        return
    for child in module.children():
        _checkpoint_gradients(child)


def _seed(*numbers: int) -> None:
    seed = int(np.random.SeedSequence(numbers).generate_state(1)[0])
    # torch.manual_seed records a stack trace for each device that is absent, which is slow.
    (torch.default_generator if cpu_only() else torch).manual_seed(seed)


def _require_finite(value: float, what: str, step: int) -> None:
    if not math.isfinite(value):
        raise OrdoError(
            f"the {what} is {value} at step {step}; lower the learning rate, or set training.clip"
        )
