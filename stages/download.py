from ordo.artifacts.atomic import new_folder
from ordo.sources.gather import gather
from ordo.sources.settings import SourceSettings
from stages.runner import stage
from stages.workspace import SCRATCH, artifact, entry, mirror


@stage
def download(name: str) -> None:
    """Download a source's files, or copy the user's own."""
    settings = entry("sources", name, SourceSettings)
    with new_folder(artifact("sources", name)) as folder:
        gather(name, settings, folder, mirror(), SCRATCH / "downloads" / name)
