from ordo.artifacts.atomic import new_folder
from ordo.concepts.graphs.prepare import prepare_graph
from ordo.concepts.graphs.settings import GraphSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def prepare_conceptnet(name: str) -> None:
    """Read ConceptNet's assertions, or an edge list, into the distinct edges of one language."""
    settings = entry("graphs", name, GraphSettings)
    with new_folder(artifact("graphs", name)) as folder:
        prepare_graph(settings, artifact("sources", settings.source), folder)
