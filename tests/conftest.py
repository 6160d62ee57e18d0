"""What the tests share: a quiet environment, seeded Hypothesis, and tiny and ready models."""

import gc
import io
import logging
import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.release.stored")

os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    DVC_NO_ANALYTICS="1",
    OMP_NUM_THREADS="1",
    TOKENIZERS_PARALLELISM="false",
)

# As in the stages: collections would search the millions of objects of torch and transformers.
gc.set_threshold(200_000)

settings.register_profile(
    "ordo",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("ordo")

DEMO = Path(__file__).parents[1] / "data" / "demo"
ARCHITECTURES = ("roberta", "bert", "albert", "deberta", "deberta-v2", "bart")
SLOW = bool(os.environ.get("ORDO_SLOW_TESTS"))


def pytest_collection_modifyitems(items):
    for item in items:
        if (slow := item.get_closest_marker("slow")) and not SLOW:
            item.add_marker(pytest.mark.skip(f"{slow.args[0]}; run `make slow`"))


@pytest.fixture(scope="session")
def forks():
    """An environment in which `python -m MODULE` starts at once, and stays off the network."""
    from tests.pipeline.forks import forked_python

    with forked_python(hash_seed=1) as environment:
        yield environment


@pytest.fixture(scope="session")
def online_forks(forks):
    """The same, with Hugging Face in reach if it is for this process."""
    return forks | {"HF_HUB_OFFLINE": os.environ.get("HF_HUB_OFFLINE", "0")}


@pytest.fixture(scope="session")
def downloadable():
    """Download the pretrained models of some ready models, or skip the test."""
    from ordo import OrdoError
    from ordo.artifacts.cards import read_card
    from ordo.ready.find import pretrained, ready_export

    def download(*names):
        for export in map(ready_export, names):
            try:
                for model in read_card(export / "models.json")["models"]:
                    pretrained(export, model)
            except OrdoError as error:
                # CI must not pass without the models that users get.
                if "could not download" not in str(error) or os.environ.get("CI"):
                    raise
                pytest.skip(f"the pretrained models of {export.name} cannot be downloaded")

    return download


@pytest.fixture(scope="session")
def ready(downloadable):
    """Load a ready model by its name, once. Mark its tests `xdist_group("ready")`."""
    from ordo import Generator, Orderer

    @cache
    def load(name):
        downloadable(name)
        return (Generator if name.startswith("writer") else Orderer).load(name)

    return load


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public corpora and published outputs in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def stories():
    """The demo's training documents, in gold order."""
    lines = (DEMO / "documents" / "train.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


@pytest.fixture(scope="session")
def encoders(tmp_path_factory, stories):
    """A folder of models with random weights, each named for its architecture."""
    import torch
    from transformers import AutoConfig, AutoModel, RobertaTokenizer

    folder = tmp_path_factory.mktemp("encoders")
    blank = RobertaTokenizer(vocab={"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "<mask>": 4})
    tokeniser = blank.train_new_from_iterator(stories, vocab_size=800, show_progress=False)
    tokeniser.add_tokens(["isAfter", "isBefore", "xNeed", "[GEN]"])  # As COMET's has them.
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    own = {
        "albert": {"embedding_size": 8},
        "deberta": {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
        "deberta-v2": {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
        "bart": {"hidden_size": 24, "decoder_attention_heads": 2, "decoder_layers": 1}
        | {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32},
    }
    for name in ARCHITECTURES:
        config = AutoConfig.for_model(
            name,
            vocab_size=len(tokeniser),
            pad_token_id=tokeniser.pad_token_id,
            num_hidden_layers=3,
            max_position_embeddings=130,
            **sizes | own.get(name, {}),
        )
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder / name)
        tokeniser.save_pretrained(folder / name)
    return folder


@pytest.fixture
def ordo(monkeypatch, capsys):
    """Run the `ordo` command in this process, expecting `status`. Returns (stdout, stderr)."""
    from ordo.cli.main import main

    def run(*arguments, status=0, stdin=""):
        monkeypatch.setattr("sys.argv", ["ordo", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return printed

    return run


@pytest.fixture(autouse=True)
def _restore_logging(monkeypatch):
    """A command takes over Ordo's logger, which would hide later messages from `caplog`."""
    logger = logging.getLogger("ordo")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)
    yield
    logger.setLevel(logging.NOTSET)


@pytest.fixture(autouse=True)
def _no_kept_findings(monkeypatch, tmp_path_factory):
    """`ordo check` would give one test what another's stand-in found."""
    folder = cache(lambda: tmp_path_factory.mktemp("findings"))
    monkeypatch.setattr("ordo.cli.findings.findings_folder", folder)


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "ordo")
    return caplog


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
