"""How a run was made, built from its settings. Any key that is not at its default is named."""

from collections.abc import Container, Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any

from ordo.artifacts.digests import digest
from ordo.params.nested import with_value
from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.settings import NONE
from ordo.sources.settings import NO_PATH
from ordo.training.settings import TrainingSettings

_LEFT_OUT = ("url", "key_variable", "stand_in_for", "published")
"""An endpoint's address may be private, and the last two are in the run's notes."""
_PATHS = ("path", "start_from")
_ALWAYS_SHOWN = {"epochs", "batch_size", "learning_rate", "seed"}
_SHORT_COMMIT = 7


def signature(params: Params, run: Key) -> dict[str, str]:
    """Return a line of words for each part of a run: its data, models, training and decoder."""
    lines = {"data": _describe(params, params.dataset(run))}
    if run.table == "systems.transfers":
        ordering = params.named_by(run)["ordering"]
        lines["training data"] = _describe(params, params.dataset(ordering))
        return lines | _ordering(params, ordering)
    if run.table.startswith("systems."):
        settings = _settings(params, run, "corpus", "sets", "coco")
        return lines | {"system": ", ".join(_words(settings))}
    if run.table == "orderings":
        return lines | _ordering(params, run)
    if run.table == "plans":
        return lines | {"strategy": _describe(params, run)}
    return lines | _generation(params, run)


def model_name(params: Params, name: str) -> str:
    """Return a model's name on Hugging Face, or else the name of its entry."""
    model = params.models[name]
    return model.hub if model.hub and model.path == NO_PATH else name


def last_part(path: str) -> str:
    """Cut a path to what follows its last slash, so that no report names the user's folders."""
    return PureWindowsPath(path).name  # This class splits at either kind of slash.


def recipe(params: Params, key: Key, ignored: Container[str] = ("seed",)) -> str:
    """Hash an entry and all that it is made from, leaving out names and the `ignored` keys."""
    values = params.entry(key).model_dump(by_alias=True)
    for slot, named in params.named_by(key).items():
        values = with_value(values, slot, recipe(params, named, ignored))
    return digest(key.table, _without(values, ignored))[:12]


def _without(values: Any, keys: Container[str]) -> Any:
    if not isinstance(values, dict):
        return values
    return {key: _without(value, keys) for key, value in values.items() if key not in keys}


def _ordering(params: Params, run: Key) -> dict[str, str]:
    key = params.named_by(run)["orderer"]
    orderer = params.entry(key)
    settings = _settings(params, key, "method", "corpus", "embeddings", "encoders", "training")
    lines = {"method": _line(orderer.method, settings)}
    for node, name in orderer.embeddings.used().items():
        model = _describe(params, Key("models", params.embeddings[name].model))
        settings = _settings(params, Key("embeddings", name), "corpus", "model", "node")
        lines[node] = _line(f"{model}, frozen", settings)
    for node, name in orderer.encoders.used().items():
        lines[f"{node} encoder"] = f"{_describe(params, Key('models', name))}, tuned"
    if orderer.traits.trained:
        lines["training"] = _training(orderer.training)
    decoder = _settings(params, run, "orderer", "decoder")
    return lines | {"decoder": _line(params.entry(run).decoder, decoder)}


def _generation(params: Params, run: Key) -> dict[str, str]:
    named = params.named_by(run)
    generation = params.entry(run)
    generator = params.entry(named["generator"])
    trained_on = params.named_by(named["generator"])
    settings = _settings(params, named["generator"], "sets", "plan", "model", "training")
    model = "an endpoint" if generator.endpoint else _describe(params, trained_on["model"])
    lines = {"model": _line(model, settings)}
    if generator.sets != generation.sets:
        lines["training data"] = _describe(params, trained_on["sets"])
    # An endpoint is not trained, but its shots are training examples.
    if generator.tune:
        lines["training order"] = _describe(params, trained_on["plan"])
    if generator.traits.network:
        lines["training"] = _training(generator.training) if generator.tune else "none"
    lines["test order"] = "none" if generation.input == "set" else _describe(params, named["plan"])
    decoder = f"{generation.beams} beams" if generator.traits.network else "the endpoint's"
    settings = _settings(params, run, "sets", "generator", "plan", "beams", "coco")
    return lines | {"decoder": _line(decoder, settings)}


def _training(training: TrainingSettings) -> str:
    if not training.epochs:
        return "none"
    always = training.model_dump(include=_ALWAYS_SHOWN)
    return ", ".join(_words(always | training.model_dump(exclude_defaults=True)))


def _describe(params: Params, key: Key) -> str:
    """Name an entry by what it is, followed by its settings in brackets."""
    entry = params.entry(key)
    if key.table == "models":
        name = model_name(params, key.name)
        pinned = entry.revision and entry.path == NO_PATH
        return f"{name}@{entry.revision[:_SHORT_COMMIT]}" if pinned else name
    name = entry.strategy if key.table == "plans" else getattr(entry, "source", key.name)
    words = ", ".join(_words(_settings(params, key, "strategy", "source", "sets")))
    return f"{name} ({words})" if words else name


def _settings(params: Params, key: Key, *shown_elsewhere: str) -> dict[str, Any]:
    """Return an entry's keys that are not at their defaults, with each slot described."""
    values = params.entry(key).model_dump(by_alias=True, exclude_defaults=True)
    values = {name: value for name, value in values.items() if name not in shown_elsewhere}
    for slot, named in params.named_by(key).items():
        if slot in values:
            values[slot] = _describe(params, named)
    return values


def _line(subject: str, settings: Mapping[str, Any]) -> str:
    return ", ".join([subject, *_words(settings)])


def _words(settings: Mapping[str, Any]) -> Iterator[str]:
    """Put each key and value in a few words, such as `beams 4` or `no tidy`."""
    for key, value in settings.items():
        if key in _LEFT_OUT or value in (NONE, NO_PATH):
            continue
        if isinstance(value, dict):
            inner = ", ".join(_words(value))
            yield f"{key} ({inner})" if inner else key
        elif isinstance(value, list):
            yield f"{key} {' + '.join(map(str, value))}"
        elif isinstance(value, bool):
            yield key if value else f"no {key}"
        elif key in _PATHS:
            yield f"{key} {last_part(str(value))}"
        else:
            yield f"{key} {value}"
