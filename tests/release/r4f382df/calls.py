"""What the release's docs/commands.md promises, as calls in the workspace that make.py runs."""

ORDERERS = ("stack", "crossread", "btsort", "random")
PRESETS = ("demo", "cpu", "cpu-study", "paper", "own")

PREPARE = []
EXPORTS = [f"export {name} exports/{name}" for name in (*ORDERERS, "bart")]
UNTRAINED = ["plans", "orderings/random"]
TRANSFERS = []
WORKSPACE_COMMANDS = ["export crossread again", "clean"]

STORY = ["She ate it.", "Mary baked a pie.", "It cooled on the sill.", "Nothing was left."]
STDIN = {"order": "\n".join(STORY), "generate": "dog ball throw\ncat sleep\n"}

_RUNS = "results/tiny/runs"
_SCORE = f"score sentences {_RUNS}/generations/bart/test.txt --no-java --concepts"
COMMANDS = [
    *(f"order own/documents/test.tsv --model exports/{name} --json" for name in ORDERERS),
    "order own/documents/test.tsv",
    "order - --model exports/crossread --lines",
    "order - --model exports/crossread --prose",
    "order - --model exports/crossread --explain",
    "order - --model exports/crossread --explain --json",
    "generate dog ball throw",
    "generate dog ball throw --model exports/bart --keep-order --json",
    "generate --input - --model exports/bart --count 2 --json",
    "generate --input own/concepts/test.jsonl --model exports/bart",
    f"score orders {_RUNS}/orderings/stack/orders.txt own/documents/test.tsv --indices --json",
    "score orders own/documents/test.tsv own/documents/test.tsv",
    f"{_SCORE} own/concepts/test.jsonl --json",
    f"{_SCORE} own/src.txt --references own/tgt.txt",
]


def call_api(_):
    from ordo import Generator, Orderer

    orderer, generator = Orderer.load("exports/crossread"), Generator.load("exports/bart")
    sets = [["dog", "ball", "throw"], ["cat", "sleep"]]
    orderings = [orderer.order(STORY), *orderer.order_batch([STORY[:2], STORY[1:]])]
    sentences = [
        generator.generate(sets[0]),
        generator.generate(sets[0], keep_order=True),
        *generator.generate_batch(sets),
        *generator.suggest(sets[1], 2),
        *generator.suggest_batch(sets, 2)[0],
    ]
    return [
        *([o.sentences, o.order, o.confidence, o.probabilities] for o in orderings),
        *([each.doubtful_pairs(), each.doubtful_pairs(below=0.55)] for each in orderings),
        *([each.concepts, each.sentence, each.coverage] for each in sentences),
    ]
