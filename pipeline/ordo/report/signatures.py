"""How a run was made, from its params."""

from collections.abc import Container
from typing import Any

from ordo.artifacts.digests import digest
from ordo.concepts.sets.settings import PartOfTest
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.sentences.corpora.settings import Fold
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.settings import NONE
from ordo.sources.settings import NO_PATH
from ordo.training.settings import Precision, TrainingSettings


def signature(params: Params, run: Key) -> dict[str, str]:
    entry, words = params.entry(run), {"data": _data(params, params.dataset(run))}
    if params.transfers(run):
        words["training data"] = _data(
            params, params.named_by(Key("orderers", entry.orderer))["corpus"]
        )
    if run.table == "orderings":
        return words | _orderer(params, entry.orderer) | {"decoder": _decoder(params, entry)}
    if run.table == "plans":
        return words | {"strategy": _strategy(params, run.name)}
    return words | _generator(params, entry.generator, entry.sets) | _generation(params, run.name)


def model_name(params: Params, name: str) -> str:
    model = params.models[name]
    return model.hub if model.hub and model.path == NO_PATH else name


def recipe(params: Params, key: Key, ignored: Container[str] = ("seed",)) -> str:
    """A key for an entry and all that it is made from, whatever their names and seeds."""
    values = params.entry(key).model_dump(by_alias=True)
    for slot, named in params.named_by(key).items():
        *parents, last = slot.split(".")
        place = values[parents[0]] if parents else values
        place[last] = recipe(params, named, ignored)
    return digest(key.table, _without(values, ignored))[:12]


def _without(values: Any, keys: Container[str]) -> Any:
    if not isinstance(values, dict):
        return values
    return {key: _without(value, keys) for key, value in values.items() if key not in keys}


def _data(params: Params, key: Key) -> str:
    data, splits = params.entry(key), []
    if parts := getattr(data, "parts", None):
        mixed = (f"{name} x {part.weight:g}" for name, part in sorted(parts.items()))
        return f"{data.source} (a mix of {', '.join(mixed)})"
    for split in ("train", "valid", "test"):
        given = getattr(data, split)
        if isinstance(given, int | float):
            splits.append(f"{split} {given:g} held out")
        elif isinstance(given, Fold):
            splits.append(f"{split} fold {given.fold} of {given.of}")
        elif isinstance(given, PartOfTest):
            splits.append(f"{split} {given.of_test:g} of the test file")
        elif given:
            splits.append(f"{split} {given if isinstance(given, str) else ' + '.join(given)}")
    return f"{data.source} ({', '.join(splits)})" if splits else data.source


def _decoder(params: Params, ordering: OrderingSettings) -> str:
    if ordering.decoder != "rerank":
        return ordering.decoder
    return f"best, reranked by {model_name(params, ordering.language_model)}"


def _orderer(params: Params, name: str) -> dict[str, str]:
    orderer = params.orderers[name]
    network, tuning = orderer.network, orderer.tuning
    method = [str(orderer.method)]
    method += [f"{network.members} members"] * (network.members > 1)
    method += ["one commonsense relation"] * network.one_commonsense_relation
    method += [f"started from {orderer.start_from}"] * bool(orderer.start_from)
    words = {"method": ", ".join(method)}
    for node, used in orderer.embeddings.used().items():
        embedding = params.embeddings[used]
        layers = "+".join(map(str, embedding.layers or []))
        parts = [model_name(params, embedding.model), "frozen"]
        parts += [f"layer {layers}" if layers else "top layer", f"{embedding.pooling} pooling"]
        parts += ["normalised text"] * embedding.normalise
        words[node] = ", ".join(
            parts + (embedding.relations or []) + _rounding(embedding.precision)
        )
    for node, model in orderer.encoders.used().items():
        depth = f" of its first {tuning.depth}" if tuning.depth else ""
        tuned = f"{tuning.layers} layers tuned{depth}"
        parts = [model_name(params, model), tuned, f"{tuning.pooling} pooling"]
        if orderer.method == "reread":
            words["pair reader"] = f"{parts[0]}, LoRA on {tuning.layers} layers"
            continue
        if node == "sentence" and orderer.tunes_stored:
            below = params.embeddings[orderer.embeddings.sentence]
            parts += ["over stored token states", *["normalised text"] * below.normalise]
            parts += _rounding(below.precision)
        words[node] = ", ".join(parts)
    return words | _training(orderer.training) if orderer.traits.trained else words


def _generator(params: Params, name: str, sets: str) -> dict[str, str]:
    generator = params.generators[name]
    if endpoint := generator.endpoint:
        order = "with" if endpoint.ordered else "without"
        return {"model": endpoint.model, "prompt": f"{endpoint.shots}-shot, {order} an order"}
    words = {"model": model_name(params, generator.model)}
    shown = "a prompt" if generator.traits.prompted else f"the {generator.format} format"
    shown += " in an instruction" * (generator.prompt != "{}")
    if not generator.tune:
        return words | {"training order": "none", "input": shown, "training": "none"}
    if generator.lora:
        words["model"] += f", LoRA of rank {generator.lora.rank}"
    if generator.sets != sets:
        words["training data"] = _data(params, Key("concept_sets", generator.sets))
    words["training order"] = _strategy(params, generator.plan)
    return words | {"input": shown} | _training(generator.training)


def _generation(params: Params, name: str) -> dict[str, str]:
    generation = params.generations[name]
    order = "its own, by search" if generation.search else _strategy(params, generation.plan)
    decoder = [f"{generation.beams} beams"] + ["guaranteed coverage"] * generation.guarantee
    decoder += [f"a margin of {generation.margin:g}"] if generation.margin else []
    decoder += ["fp16 weights"] * (generation.weights == "fp16")
    if generation.language_model != NONE:
        decoder.append(f"ranked with {model_name(params, generation.language_model)}")
    decoder += ["one wording of each idea"] * generation.ideas
    if generation.critic != NONE:
        encoder = model_name(params, params.critics[generation.critic].model)
        decoder.append(f"ranked by a critic over {encoder}")
    decoder += ["a second prompt where it doubts"] * bool(generation.second_prompt)
    local = params.generators[generation.generator].traits.network
    return {
        "test order": "none" if generation.input == "set" else order,
        "decoder": ", ".join(decoder) if local else "the endpoint's",
    }


def _strategy(params: Params, name: str) -> str:
    plan = params.plans[name]
    return f"generated by {plan.generation}" if plan.strategy == "generated" else plan.strategy


def _training(training: TrainingSettings) -> dict[str, str]:
    if not training.epochs:
        return {"training": "none"}
    steps = f"batch {training.batch_size}, rate {training.learning_rate:g}"
    words = f"epochs {training.epochs}, {steps}, seed {training.seed}"
    return {"training": ", ".join([words, *_rounding(training.precision)])}


def _rounding(precision: Precision) -> list[str]:
    return {"fp32": [], "bf16": ["bf16"], "auto": ["bf16 if the hardware has it"]}[precision]
