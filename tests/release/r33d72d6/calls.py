"""What the release's docs/commands.md promises, as calls in the workspace that make.py runs."""

PRESETS = ("demo", "cpu", "cpu-study", "cpu-tuned", "large", "paper", "ready", "own")

_CHAT = (
    "--set 'generators.chat={sets: tiny, plan: learned, model: none, kind: endpoint, "
    "endpoint: {url: URL, model: m, key_variable: TEST_KEY, ordered: true}}' "
    "--set 'generations.chat={sets: tiny, generator: chat, plan: learned}'"
)
PREPARE = [
    f"use own/params.yaml --only first --only chat {_CHAT}",
    "dvc repro",
    "export crossread own/start",
    "export chat exports/chat",
]
"""Before the run: the export that it starts from, and one that needs a server to be made."""

ORDERERS = ("crossread", "reranked", "stack")
GENERATORS = ("bart", "judged", "masked")
EXPORTS = [
    *(f"export {name} exports/{name}" for name in (*ORDERERS, *GENERATORS)),
    "export crossread exports/slim --slim",
]

UNTRAINED = ["plans", "orderings/reranked", "orderings/moved", "generations/judged"]
"""The runs that train nothing, and so give the same on any machine."""

TRANSFERS = ["moved"]
"""The release kept nothing between the orderer and these runs' scores."""

STORY = ["She ate it.", "Mary baked a pie.", "It cooled on the sill.", "Nothing was left."]
STDIN = dict.fromkeys(["order", "insert", "coherence"], "\n".join(STORY))
STDIN["generate"] = "dog ball throw\ncat sleep\n"

_MODEL, _WRITER = "--model exports/crossread", "--model exports/judged"
_TEST, _RUNS = "own/documents/test.tsv", "results/tiny/runs"
_READINGS = [
    "own/table.csv --columns a,b,c --header --answer none",
    f"{_TEST} --no-header",
    "own/story.txt --form lines",
]
_SCORE = f"score sentences {_RUNS}/generations/bart/test.txt --no-java --json --concepts"
COMMANDS = [
    *(f"order {_TEST} --model exports/{name} --json" for name in (*ORDERERS, "slim")),
    f"order {_TEST}",
    f"order own/table.csv {_MODEL} --columns a,b,c --json",
    f"order own/answers.jsonl {_MODEL} --answer positions",
    f"order - {_MODEL} --lines --first 2 --last 0",
    f"order - {_MODEL} --prose",
    f"order - {_MODEL} --count 3",
    f"order - {_MODEL} --count 3 --explain --json",
    f"order - {_MODEL} --explain",
    f"insert 'She sliced it.' - {_MODEL}",
    f"insert 'She sliced it.' {_TEST} --json",
    f"coherence - {_MODEL}",
    f"coherence {_TEST} --json",
    f"coherence own/answers.jsonl {_MODEL} --answer order --json",
    *(
        f"{command} {reading} --json"
        for reading in _READINGS
        for command in (
            f"order {_MODEL}",
            f"insert {_MODEL} 'It rained.'",
            f"coherence {_MODEL}",
            f"score orders {reading.split()[0]}",
        )
    ),
    *(f"generate dog ball throw --model exports/{name} --json" for name in GENERATORS),
    "generate dog ball throw",
    f"generate 'ice cream' girl lick {_WRITER} --keep-order --count 2",
    f"generate --input - {_WRITER} --count 2 --varied --json",
    f"generate girl plant_V tree_N {_WRITER} --tense past --min-words 4 --max-words 9",
    "generate --input own/sets.csv --model exports/bart --columns words --header",
    "generate --input own/bare.csv --model exports/bart --no-header",
    "generate dog run --model exports/chat --endpoint URL --key-variable TEST_KEY --json",
    f"score orders {_RUNS}/orderings/stack/orders.txt {_TEST} --indices --json",
    f"score orders {_TEST} {_TEST}",
    f"{_SCORE} own/concepts/test.jsonl",
    f"{_SCORE} own/src.txt --references own/tgt.txt",
    "score sentences own/said.txt --no-java --concepts own/sets.csv --columns words,said --header",
    "score sentences own/said.txt --no-java --concepts own/bare.csv --no-header",
]

WORKSPACE_COMMANDS = [
    "export crossread again --slim",
    "export bart writer-again",
    "generate dog ball --model writer-again",
    "clean",
    "use cpu --only nips --set orderers.*.training.epochs=1 --force",
    "init new --documents own/documents --model exports/slim",
    "init newer --concepts own/concepts/train.jsonl --model own/bart",
    *(f"{name} --help" for name in ("init", "use", "doctor", "show", "export", "score orders")),
]
"""These must succeed, in turn, once the workspace has run again."""

STARTS = {
    "english": "--documents own/documents --model english",
    "writer": "--concepts own/concepts/train.jsonl --model writer",
}
"""Workspaces that start from a ready model. The first has been run."""


def _ordering(found):
    doubts = [found.doubtful_pairs(), found.doubtful_pairs(below=0.55)]
    return [found.sentences, found.order, found.confidence, found.probabilities, doubts]


def call_api(url):
    from ordo import Coherence, Generator, Orderer, Ordering, OrdoError, Sentence, split

    orderer = Orderer.load(path="exports/crossread")
    orderings = [
        orderer.order(sentences=STORY),
        orderer.order(STORY, first=2, last=0),
        Orderer.load("exports/reranked").order(STORY, 1, 3),
        *orderer.order_batch(documents=[STORY[:2], STORY[1:]]),
        *orderer.order_batch([STORY], first=3, last=1),
        *orderer.alternatives(sentences=STORY, count=3),
        *orderer.alternatives(STORY, 2, first=0, last=1),
        orderer.insert(sentence="She sliced it.", sentences=STORY),
    ]
    coherence = orderer.coherence(sentences=STORY)

    generator = Generator.load(path="exports/judged")
    sets = [["dog", "ball", "throw"], ["cat", "sleep"]]
    style = {"tense": "past", "min_words": 3, "max_words": 9}
    sentences = [
        generator.generate(concepts=sets[0]),
        generator.generate(sets[0], keep_order=True, **style),
        *generator.generate_batch(sets=sets, **style),
        *generator.suggest(concepts=sets[1], count=2, varied=True, **style),
        *generator.suggest_batch(sets=sets, count=2, varied=True, **style)[0],
        Generator.load("exports/chat", endpoint=url, key_variable="TEST_KEY").generate("dog run"),
    ]
    refused = False
    try:
        orderer.order([])
    except OrdoError:
        refused = True
    return {
        "orderings": list(map(_ordering, orderings)),
        "coherence": [float(coherence), coherence.joins, coherence.weakest_join],
        "sentences": [[each.concepts, each.sentence, each.coverage] for each in sentences],
        "split": split(text="Dr. Lee ate it.  “Was it good?” he asked. It weighed 1.5 kg."),
        "refused": refused,
        "classes": [
            all(isinstance(each, Ordering) for each in orderings),
            all(isinstance(each, Sentence) for each in sentences),
            isinstance(coherence, Coherence) and isinstance(coherence, float),
        ],
    }
