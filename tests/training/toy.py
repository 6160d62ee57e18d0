"""A small regression for the loop. Run as a module, it trains and saves each process's result."""

import sys
from dataclasses import asdict
from pathlib import Path

import torch

from ordo.training.devices import processes, shared_map
from ordo.training.loop import TrainingTask, train
from ordo.training.settings import TrainingSettings

SIZES = [1 + index % 4 for index in range(13)]
"""Examples differ in their number of terms, and batches of four leave one over."""

SETTINGS = {"epochs": 3, "batch_size": 4, "learning_rate": 0.02, "schedule": "linear", "clip": 1.0}


def toy_task(dropout=0.0):
    torch.manual_seed(0)
    inputs = [torch.randn(size, 3).to(processes().device) for size in SIZES]
    layers = torch.nn.Linear(3, 8), torch.nn.Tanh(), torch.nn.Dropout(dropout)
    network = torch.nn.Sequential(*layers, torch.nn.Linear(8, 1))

    def loss(model, batch, epoch):
        rows = torch.cat([inputs[index] for index in batch])
        return (model(rows)[:, 0] - rows.sum(1)).square().sum()

    def validate():
        return sum(shared_map(lambda index: loss(network, [index], 0).item(), range(len(SIZES))))

    return TrainingTask(network, loss, SIZES, SIZES, validate, "loss")


def weights(task):
    return torch.nn.utils.parameters_to_vector(task.model.parameters()).detach().cpu()


def fit(task, folder, **more):
    return train(task, TrainingSettings(**SETTINGS | more), folder / "checkpoint.pt")


if __name__ == "__main__":
    folder, task = Path(sys.argv[1]), toy_task()
    curve = fit(task, folder, accumulation=2)
    torch.save((weights(task), asdict(curve)), folder / f"{processes().process_index}.pt")
    torch.distributed.destroy_process_group()
