from ordo.artifacts.atomic import new_folder
from ordo.sentences.corpora.build import build_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from stages.runner import stage
from stages.workspace import artifact, entry


@stage
def prepare_documents(name: str) -> None:
    """Read a corpus, split it, and store its documents shuffled."""
    settings = entry("corpora", name, CorpusSettings)
    with new_folder(artifact("corpora", name)) as folder:
        build_corpus(settings, artifact("sources", settings.source), folder)
