from ordo.artifacts.atomic import new_folder
from ordo.concepts.graphs.settings import WalkSettings
from ordo.concepts.graphs.walk import walk_graph
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def walk(name: str) -> None:
    """Count how often each concept comes before another on random walks over a graph."""
    settings = entry("walks", name, WalkSettings)
    graph = artifact("graphs", settings.graph)
    sets = artifact("concept_sets", settings.sets)
    with new_folder(artifact("walks", name)) as folder:
        walk_graph(settings, graph, sets, folder)
