"""Each ready model, with its real weights, gives the answers that any good model gives.

The text is model-written, and no model was trained on it. A retrained model must pass as it is:
exact answers belong in tests/release.
"""

import json
import re
import subprocess
import sys
from importlib.resources import files

import pytest
from scipy.stats import kendalltau

from ordo import Orderer
from ordo.concepts.critics.critic import Critic, SentenceEncoder
from ordo.concepts.critics.settings import read_critic_card
from ordo.ready.find import pretrained, ready_export

pytestmark = pytest.mark.xdist_group("ready")

IN_CI = ("english", "english-large", "writer")
SHIPPED = sorted({x.name.partition("@")[0] for x in files("ordo").joinpath("ready").glob("*@*")})

STORY = [
    "Mary picked a basket of apples.",
    "She sliced them up and baked a pie.",
    "The pie came out golden, and she took it to the party.",
    "Everyone asked for a second slice.",
]


def models(*starts):
    slow = pytest.mark.slow("downloads gigabytes")
    names = [name for name in {*SHIPPED, *IN_CI} if name.startswith(starts)]
    cases = [pytest.param(name, marks=[] if name in IN_CI else slow) for name in sorted(names)]
    return pytest.mark.parametrize("name", cases)


@models("english", "multilingual")
def test_an_orderer_restores_stories(ready, name, stories):
    count = 10 if name == "english-large" else 30
    orders = [each.order for each in ready(name).order_batch(stories[:count])]
    assert sum(kendalltau(order, sorted(order)).statistic for order in orders) / count > 0.6
    assert ready(name).order(STORY[::-1]).sentences == STORY


@models("english")
def test_an_orderer_tells_a_story_from_its_shuffle_and_from_a_splice(ready, name):
    orderer = ready(name)
    spliced = orderer.coherence([*STORY[:3], "The engine of his truck would not start."])
    assert orderer.coherence(STORY) > max(spliced, orderer.coherence(STORY[::-1])) + 0.1
    assert spliced.weakest_join == (2, 3)
    assert orderer.insert(STORY[2], STORY[:2] + STORY[3:]).sentences == STORY


def test_english_is_indifferent_to_case_and_tokenisation(ready):
    tokenised = [each.lower().replace(".", " .").replace(",", " ,") for each in STORY]
    plain, other = ready("english").order_batch([STORY, tokenised])
    assert other.order == plain.order
    assert other.confidence == pytest.approx(plain.confidence, abs=1e-3)


@pytest.mark.parametrize(
    "terms",
    [
        ["On Monday", "On Tuesday", "On Wednesday", "On Thursday", "On Friday"],
        ["In February", "In April", "In July", "In October"],
        ["Step 1:", "Step 2:", "Step 3:", "Step 4:"],
    ],
)
def test_english_large_follows_days_months_and_steps(ready, terms):
    events = ["we met the new team.", "I fixed the printer.", "it snowed.", "Ann gave a talk."]
    text = [f"{term} {events[number % 4]}" for number, term in enumerate(terms)]
    assert ready("english-large").order(text[::-1]).sentences == text


@pytest.mark.parametrize(
    "gibberish",
    [
        ["Blorp zin quaddle frem.", "Wib tarn ozzle pik vum.", "Snerf gla moop trizzle."],
        ["Of green the sleep a under.", "Table whom quickly is and.", "By seven the the runs if."],
    ],
)
def test_english_large_has_no_faith_in_gibberish(ready, gibberish):
    orderer = ready("english-large")
    email = ["Hi Sam,", "Thanks for the draft.", "I have added two comments.", "Best, Jo"]
    assert orderer.order(gibberish).confidence < 0.35
    assert orderer.coherence(gibberish) < min(orderer.coherence(email), 0.05)


@models("multilingual")
def test_an_orderer_reads_russian_and_chinese_with_no_warning(ready, name, caplog):
    russian = ["Маша купила яблоки.", "Она испекла из них пирог.", "В конце все были довольны."]  # noqa: RUF001
    chinese = ["小明买了一些苹果。", "他用这些苹果做了一个派。", "最后大家都很开心。"]
    orderer = ready(name)
    caplog.clear()
    found = orderer.order_batch([russian[::-1], chinese[::-1]])
    assert ([each.sentences for each in found], caplog.text) == ([russian, chinese], "")


@models("writer")
def test_a_writer_gives_a_short_sentence_with_each_concept_in_its_role(ready, name):
    roles = {
        ("ball", "kick", "boy"): r"boys?\b.* kick.* balls?\b",
        ("milk", "cat", "bowl", "drink"): r"cats?\b.* dr[iau]nk.* (milk.* bowl|bowl.* milk)",
    }
    for found, pattern in zip(ready(name).generate_batch(roles), roles.values(), strict=True):
        assert re.fullmatch(r"[A-Z]\w*( \S+){3,14}\.", found.sentence)
        assert re.search(pattern, found.sentence, re.IGNORECASE)
        assert found.coverage == 100


@models("writer")
def test_a_writer_tells_sense_from_nonsense(ready, name):
    writer = ready(name)
    export = ready_export(name)
    encoder = SentenceEncoder.load(pretrained(export, read_critic_card(export / "critic").model))
    critic = Critic(export / "critic", encoder)
    pairs = {
        "The girl kicks the ball into the net.": "The net kicks the girl into the ball.",
        "The bus is late because it snowed.": "The bus is late because it is late.",
        "You will fail unless you study.": "Unless you fail to study.",
    }
    for fine, odd in map(critic, pairs.items()):
        assert fine > odd + 0.1
    assert 0.6 < writer.generate("boy kick ball").sense <= 1


@models("writer")
def test_a_writer_keeps_to_a_tense(ready, name):
    found = ready(name).generate(["girl", "throw", "ball"], tense="past")
    assert re.search(r"\b(threw|(was|were|had) throw\w+)\b", found.sentence)


def test_in_an_empty_folder_the_command_uses_english_large(ready, ordo, tmp_path, monkeypatch):
    expected = ready("english-large").order(STORY[::-1])
    monkeypatch.chdir(tmp_path)
    found = json.loads(ordo("order", "-", "--json", stdin="\n".join(STORY[::-1])).out)
    assert (found["sentences"], found["confidence"]) == (STORY, expected.confidence)


@pytest.mark.slow("downloads gigabytes")
def test_the_default_gives_each_text_the_answer_of_its_languages_model(ready):
    spanish = [
        "Al final se lo comió.",
        "María compró manzanas.",
        "Con ellas hizo un pastel.",
    ]
    expected = [ready("multilingual").order(spanish), ready("english-large").order(STORY)]
    assert Orderer.load().order_batch([spanish, STORY]) == expected


def test_english_answers_without_importing_transformers(ready):
    ready("english")
    program = "import ordo, sys; ordo.Orderer.load('english').order(['B.']); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert ("torch" in imported, "transformers" in imported) == (True, False)
