"""Choose some of a preset's runs, and drop what they don't need."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ordo.errors import OrdoError
from ordo.params.nested import Table, find_table
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, SLOTS, TRACKS, Key
from ordo.settings import suggest


def select_runs(params: Params, only: Sequence[str] = (), corpora: Sequence[str] = ()) -> list[Key]:
    """List the runs that a name in `only` matches and that are scored on one of `corpora`.

    An empty `only` or `corpora` rules nothing out.
    """
    runs = params.keys(*RUN_TABLES)
    if only:
        patterns = [pattern for name in only for pattern in params.groups.get(name, [name])]
        matched = {run for pattern in patterns for run in _matches(params, pattern)}
        runs = [run for run in runs if run in matched]
    datasets = dict.fromkeys(params.dataset(run).name for run in runs)
    for corpus in corpora:
        if corpus not in datasets:
            cure = suggest(corpus, datasets)
            raise OrdoError(f"--corpus {corpus}: none of the chosen runs is on it; {cure}")
    return [run for run in runs if not corpora or params.dataset(run).name in corpora]


def keep_only(values: Table, params: Params, runs: Sequence[Key]) -> None:
    """Drop from `values` all but these runs and what they need."""
    needed = set(params.needed_by(runs))
    values.pop("groups", None)
    for key in params.keys(*SLOTS):
        if key not in needed:
            del find_table(values, key.table)[key.name]


def _matches(params: Params, pattern: str) -> list[Key]:
    """List the runs of a track, or those whose names match a pattern."""
    runs = params.keys(*RUN_TABLES)
    if pattern in TRACKS:
        matched = [run for run in runs if RUN_TABLES[run.table] in TRACKS[pattern]]
        fault = f"the preset {params.preset} has no run of that track"
    else:
        matched = [run for run in runs if fnmatchcase(run.name, pattern)]
        names = [*TRACKS, *params.groups, *dict.fromkeys(run.name for run in runs)]
        fault = f"no such track, group or run; {suggest(pattern, names)}"
    if not matched:
        raise OrdoError(f"--only {pattern}: {fault}")
    return matched
