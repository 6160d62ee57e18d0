"""The papers' own figures, as they print them."""

from dataclasses import dataclass

STACK = "Ghosal et al. 2021"
CONCEPT_ORDERING = "Zhang, Bollegala and Peng 2023"

CORPORA = {
    "NeurIPS": {"train": 2448, "valid": 409, "test": 402},
    "AAN": {"train": 8569, "valid": 962, "test": 2626},
    "NSF": {"train": 96017, "valid": 10185, "test": 21573},
    "SIND": {"train": 40155, "valid": 4990, "test": 5055},
    "ROCStory": {"train": 78529, "valid": 9816, "test": 9816},
}
"""STaCK's table 1: the documents in each split."""

COMMONGEN = "CommonGen"
DEV_SETS = 993
TEST_SETS = 1497


@dataclass(frozen=True)
class Published:
    """A row of a paper's table."""

    labels: tuple[str, ...]
    figures: dict[str, str]
    """Each metric's figure as text, which keeps the decimal places that were printed."""


def _rows(metrics: str, text: str) -> list[Published]:
    """Read lines of labels and then figures, with `|` between and `-` for a missing figure."""
    rows = []
    for line in text.strip().splitlines():
        *labels, figures = map(str.strip, line.split("|"))
        pairs = zip(metrics.split(), figures.split(), strict=True)
        printed = {metric: figure for metric, figure in pairs if figure != "-"}
        rows.append(Published(tuple(labels), printed))
    return rows


def _by_corpus(metrics: str, text: str) -> dict[str, list[Published]]:
    """Read lines whose first label is a corpus."""
    tables: dict[str, list[Published]] = {}
    for row in _rows(metrics, text):
        tables.setdefault(row.labels[0], []).append(Published(row.labels[1:], row.figures))
    return tables


def _across_corpora(text: str) -> dict[str, list[Published]]:
    """Read lines with tau and PMR for each corpus in turn."""
    metrics = " ".join(f"{corpus}.tau {corpus}.pmr" for corpus in CORPORA)
    tables: dict[str, list[Published]] = {corpus: [] for corpus in CORPORA}
    for row in _rows(metrics, text):
        for corpus in CORPORA:
            figures = {metric: row.figures[f"{corpus}.{metric}"] for metric in ("tau", "pmr")}
            tables[corpus].append(Published(row.labels, figures))
    return tables


STACK_2 = _across_corpora("""
LSTM Pointer Net           | 0.7373 20.95  0.7394 38.30  0.5460 10.68  0.4833 12.96  0.6787 28.24
Hierarchical Attention Net | 0.7008 19.63  0.6956 30.29  0.5073  8.12  0.4814 11.01  0.6873 31.73
Sentence Entity Graph      | 0.7370 24.63  0.7616 41.63  0.5602 10.94  0.4804 12.58  0.6852 31.36
ATTOrderNet TwoLoss        | 0.7357 23.63  0.7531 41.59  0.4918  9.39  0.4952 14.09  0.7302 40.24
RankTxNet ListMLE          | 0.7462 24.13  0.7748 39.18  0.5798  9.78  0.5652 15.48  0.7602 38.02
B-TSort                    | 0.7824 30.59  0.8064 48.08  0.4813  7.88  0.5632 17.35  0.7941 48.06
Constraint Graphs          | 0.8029 32.84  0.8236 49.81  0.6082 13.67  0.5856 19.07  0.8122 49.52
STaCK, no commonsense      | 0.8035 33.67  0.8365 51.10  0.6567 11.79  0.6154 19.84  0.8391 53.04
STaCK, one relation        | 0.8146 37.06  0.8472 52.25  0.6642 12.41  0.6172 20.03  0.8470 54.32
STaCK                      | 0.8166 37.31  0.8556 54.01  0.6582 12.26  0.6194 20.79  0.8534 55.96
""")

STACK_3 = _by_corpus(
    "first last abs lcs dwin1",
    """
    NeurIPS  | STaCK, no commonsense | 92.2 76.1 59.9 81.1 86.3
    NeurIPS  | STaCK                 | 93.3 78.8 63.6 83.1 87.5
    AAN      | STaCK, no commonsense | 91.9 79.9 68.0 85.1 90.5
    AAN      | STaCK                 | 93.2 82.6 71.6 86.6 92.0
    NSF      | STaCK, no commonsense | 85.4 58.0 33.6 65.4 58.3
    NSF      | STaCK                 | 86.2 56.9 33.9 65.6 58.7
    SIND     | STaCK, no commonsense | 82.7 65.6 53.1 76.9 83.5
    SIND     | STaCK                 | 83.2 66.3 54.2 77.4 84.1
    ROCStory | STaCK, no commonsense | 95.6 81.7 76.1 88.9 94.8
    ROCStory | STaCK                 | 96.1 82.1 76.7 89.2 95.2
    """,
)

STACK_5 = _by_corpus(
    "pmr abs tau lcs",
    """
    NeurIPS | B-TSort |  0.0  39.43 0.74 71.68
    NeurIPS | STaCK   |  7.69 44.02 0.74 74.84
    AAN     | B-TSort |  0.0  36.86 0.69 72.01
    AAN     | STaCK   | 15.38 44.02 0.73 71.69
    NSF     | B-TSort |  0.67 28.57 0.64 64.86
    NSF     | STaCK   |  0.12 24.42 0.59 59.67
    """,
)

CONCEPTS_1 = _rows(
    "bleu3 bleu4 rouge2 rougeL meteor cider spice coverage",
    """
    BERT-Gen     | original      | 30.4 21.1 18.1 40.5 27.3 12.5 27.3 86.1
    T5-base      | original      | 26.0 16.4 14.6 34.6 23.0  9.2 22.0 76.7
    BART-large   | original      | 36.3 26.3 22.2 42.0 30.9 13.9 30.6 97.4
    T5-large     | original      | 39.0 28.6 22.0 43.0 30.1 15.0 31.6 95.3
    BERT-Gen     | random        | 30.5 21.1 18.0 40.1 27.4 12.6 27.4 86.5
    BART-base    | random        | 36.0 26.6 22.0 43.3 28.8 13.9 28.5 92.0
    T5-base      | random        | 37.7 26.9 20.9 43.2 30.2 15.1 31.2 94.2
    BART-large   | random        | 42.4 31.8 23.8 44.7 32.8 16.6 32.3 98.8
    T5-large     | random        | 40.6 30.0 23.1 44.9 31.5 15.9 32.1 97.6
    BERT-Gen     | probabilistic | 29.1 19.9 16.9 38.6 26.7 12.2 26.7 85.7
    BART-base    | probabilistic | 33.5 23.8 20.4 41.2 28.0 13.4 27.8 92.6
    T5-base      | probabilistic | 37.6 26.8 20.5 42.4 30.6 15.1 31.1 96.4
    BART-large   | probabilistic | 38.5 28.0 21.8 42.4 31.7 15.4 32.2 98.8
    T5-large     | probabilistic | 40.8 29.8 22.2 43.9 31.6 16.2 32.4 95.7
    BERT-Gen     | example       | 33.0 23.6 19.3 41.8 28.9 13.7 28.8 93.3
    BART-base    | example       | 36.0 26.8 22.7 44.4 29.3 14.7 29.1 97.5
    T5-base      | example       | 40.0 30.0 22.7 45.0 31.3 16.0 32.3 97.6
    BART-large   | example       | 44.3 33.8 24.5 45.6 32.8 17.2 33.1 99.1
    T5-large     | example       | 43.4 32.7 23.8 45.6 32.3 16.9 33.5 98.0
    KG-BART      |               | 42.1 30.9 23.4 44.5 32.9 17.5 32.7 98.7
    EKI-BART     |               | 42.9 26.3 24.4 45.4 32.0 16.8 32.5 -
    CALM         |               | -    29.5 -    -    31.9 15.6 33.2 -
    NeuroLogic   |               | 41.3 36   -    44.7 31.0 15.9 31.1 -
    [MASK]       |               | 43.3 32.5 24.2 44.9 32.5 17.1 32.8 -
    """,
)

CONCEPTS_2 = _rows(
    "plan_tau bleu4 rougeL meteor cider spice",
    """
    Original      | BART-large | 0.328 19.0 36.4 29.0 12.9 27.7
    Random        | BART-large | 0.327 18.9 36.2 29.0 12.7 27.7
    Probabilistic | BART-large | 0.402 20.9 37.9 29.6 13.4 29.1
    BERT-Gen      | BART-large | 0.595 29.0 43.1 31.4 16.0 31.3
    BART-base     | BART-large | 0.648 31.5 44.2 31.9 16.6 32.1
    T5-base       | BART-large | 0.627 30.3 43.9 31.9 16.4 32.0
    BART-large    | BART-large | 0.697 33.4 45.5 32.7 17.3 33.0
    T5-large      | BART-large | 0.696 32.9 45.2 32.6 17.0 32.7
    Reference     | BART-large | 1     35.3 57.4 33.3 18.1 33.5
    """,
)

CONCEPTS_4 = _rows(
    "bleu4 rougeL meteor cider spice",
    """
    Turbo   | zero-shot | 13.9 33.5 27.2  8.7 24.0
    Babbage | original  | 19.7 37.7 27.1 12.0 26.7
    Curie   | original  | 13.5 32.6 26   10.0 24.6
    Babbage | example   | 23.6 41.0 29.2 13.6 29.2
    Curie   | example   | 25.5 41.9 30.0 14.4 30.1
    """,
)
