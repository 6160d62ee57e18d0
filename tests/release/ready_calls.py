"""Questions for the ready models of 33d72d6, whose answers are in r33d72d6/ready.json.

`python -m tests.release.ready_calls NAME FILE` writes today's answers. The text is model-written.
"""

import json
import sys
from pathlib import Path

import ordo

_ENGLISH = [
    [
        "He rode it to work the next morning.",
        "Omar found an old bicycle in the shed.",
        "He oiled the chain and pumped up the tyres.",
        "Its tyres were flat and its chain was rusty.",
    ],
    [
        "experiments on three benchmarks show a clear gain .",
        "however , existing methods need many labels .",
        "we propose a model that learns from raw text .",
        "parsing is a central problem in language processing .",
        "it first clusters words , and then joins the clusters .",
    ],
    ["Today it is a museum.", "The mill was built in 1802.", "A fire closed it a century later."],
]
_OTHERS = [
    ["Am Ende waren alle satt.", "Lena kaufte Äpfel.", "Daraus backte sie einen Kuchen."],
    ["最后大家都很开心。", "小明买了一些苹果。", "他用这些苹果做了一个派。"],
]


def _ask_orderer(orderer, documents):
    first = documents[0]
    found = [
        *orderer.order_batch(documents),
        *orderer.alternatives(first, 2, first=1),
        orderer.insert(first[0], first[1:]),
    ]
    return {
        "orderings": [[each.order, each.confidence, each.probabilities] for each in found],
        "joins": [orderer.coherence(each).joins for each in documents],
    }


def _ask_writer(writer):
    found = [
        *writer.generate_batch([["dog", "frisbee", "catch"], ["chef", "onion", "knife", "chop"]]),
        writer.generate(["girl", "ice cream", "lick"], keep_order=True, tense="past"),
    ]
    return [[each.concepts, each.sentence, each.coverage] for each in found]


QUESTIONS = {
    "english": lambda model: _ask_orderer(model, _ENGLISH),
    "multilingual": lambda model: _ask_orderer(model, [_ENGLISH[0], *_OTHERS]),
    "writer": _ask_writer,
}


if __name__ == "__main__":
    name, output = sys.argv[1:]
    kind = ordo.Generator if name == "writer" else ordo.Orderer
    Path(output).write_text(json.dumps(QUESTIONS[name](kind.load(f"{name}@1"))))
