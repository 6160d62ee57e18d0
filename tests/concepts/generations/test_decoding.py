from itertools import product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ordo.concepts.generations.beam_search.beams import Beam, BeamLimits, ban_repeats, run_beams
from ordo.concepts.generations.constraints import Constraint
from ordo.concepts.generations.proposers import likely_plans
from ordo.concepts.generations.ranking import ranked
from ordo.concepts.generations.request import Request
from ordo.concepts.generations.search import shard_size
from ordo.concepts.generations.settings import GenerationSettings, SearchSettings
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.generations.writer import LocalWriter
from ordo.concepts.generators.load import load_network
from ordo.concepts.words.alignment import mentioned

WORDS = ["dog", "throw", "ice cream", "cat", "catch", "zorb", "t-shirt", "leaf", "leave", "🐕"]


def generation(**more):
    slots = {"sets": "s", "generator": "g", "plan": "p", "beams": 2, "max_tokens": 6}
    return GenerationSettings.parse(slots | more, "test")


def local_writer(tiny_generator, name, **more):
    folder, generator = tiny_generator(name)
    return LocalWriter(load_network(folder, generator), generator, generation(**more))


class OnlyFirst(Constraint):
    def __init__(self, token):
        self.token = token

    def allows(self, prefix):
        return self.token not in prefix.tokens[1:]


@torch.no_grad()
def test_a_wide_beam_finds_the_likeliest_of_all_sentences(tiny_generator):
    network = load_network(*tiny_generator("bart"))
    network.restrict([network.end, 300, 301, 302])
    source = [0, 300, 2]
    every = [(*x, network.end) for n in (1, 2, 3) for x in product([300, 301, 302], repeat=n)]
    scores = dict(zip(every, network.score([source] * len(every), every).tolist(), strict=True))
    run_beams(network, [beam := Beam(network, source)], BeamLimits(60, max_tokens=4))
    best = sorted(every, key=lambda tokens: -scores[tokens] / len(tokens))
    assert [each.tokens for each in beam.best(1.0)] == best


@torch.no_grad()
def test_a_wide_beam_finds_all_the_sentences_that_a_constraint_allows(tiny_generator):
    network = load_network(*tiny_generator("t5"))
    network.restrict([network.end, 300, 301, 302])
    every = [(*x, network.end) for n in (1, 2, 3) for x in product([300, 301, 302], repeat=n)]
    beams = [Beam(network, [300, 2], constraints=[OnlyFirst(no)]) for no in (301, 302)]
    run_beams(network, beams, BeamLimits(30, max_tokens=4))
    for beam, no in zip(beams, (301, 302), strict=True):
        kept = [tokens for tokens in every if no not in tokens[1:]]
        scores = dict(zip(kept, network.score([[300, 2]] * len(kept), kept).tolist(), strict=True))
        assert dict(beam.finished) == pytest.approx(scores, abs=1e-4)


def test_a_narrow_margin_saves_rows_and_a_wide_one_changes_nothing(tiny_generator):
    found, rows = {}, {}
    for margin in (None, 1000, 0.1):
        writer, seen = local_writer(tiny_generator, "bart", beams=4, margin=margin), []
        head = writer.network.model.lm_head
        head.register_forward_hook(lambda *call, seen=seen: seen.append(len(call[-1])))
        found[margin], rows[margin] = writer.write([["dog", "ball"], ["cat"]]), sum(seen)
    assert found[None] == found[1000]
    assert rows[0.1] < rows[None]
    assert all(each.candidates for each in found[0.1])


@pytest.mark.parametrize(
    ("device", "keys", "size"),
    [
        ("cpu", {}, 128),
        ("cpu", {"shard_sets": 2}, 2),
        ("cpu", {"batch_size": 500}, 500),
        ("cuda", {"beams": 4}, 256),
        ("cuda", {"beams": 16}, 128),
    ],
)
def test_a_shard_does_not_cap_a_batch(device, keys, size):
    assert shard_size(generation(**keys), torch.device(device)) == size


@torch.no_grad()
def test_one_beam_writes_what_transformers_greedy_search_writes(tiny_generator):
    network = load_network(*tiny_generator("gpt2"))
    [source] = network.sources(["dog ball"])
    run_beams(network, [beam := Beam(network, source)], BeamLimits(1, max_tokens=13))
    theirs = network.model.generate(
        torch.tensor([source]), max_new_tokens=12, suppress_tokens=[0, 1, 2], pad_token_id=1
    )
    assert beam.best(1.0)[0].tokens[:-1] == tuple(theirs[0, len(source) :].tolist())


@pytest.mark.parametrize("name", ["t5", "bart"])
@pytest.mark.parametrize("penalty", [0.0, 1.0])
@torch.no_grad()
def test_four_beams_find_what_transformers_beam_search_finds(tiny_generator, name, penalty):
    network = load_network(*tiny_generator(name))
    # So that sentences end by themselves, at several lengths.
    network.model.lm_head.register_forward_hook(
        lambda _, __, logits: logits.index_copy(
            -1, torch.tensor([network.end]), logits.amax(-1, True) - 0.3
        )
    )
    sources = network.sources(["dog ball", "girl throw ball park", "cat"])
    beams = [Beam(network, source) for source in sources]
    run_beams(network, beams, BeamLimits(4, max_tokens=30, no_repeat=2, length_penalty=penalty))
    opening = network.opening
    for source, beam in zip(sources, beams, strict=True):
        theirs = network.model.generate(
            torch.tensor([source]),
            decoder_input_ids=torch.tensor([opening]),
            num_beams=4,
            num_return_sequences=4,
            early_stopping=True,
            length_penalty=penalty,
            no_repeat_ngram_size=2,
            min_new_tokens=1,
            max_new_tokens=30,
            suppress_tokens=[0, 1],
            eos_token_id=network.end,
            decoder_start_token_id=opening[0],
            pad_token_id=1,
            output_scores=True,
            return_dict_in_generate=True,
        )
        # Ours may go on after the fourth sentence, while a better one is in sight.
        ours = {each.tokens: each.score(penalty) for each in beam.finished}
        for row, merit in zip(theirs.sequences.tolist(), theirs.sequences_scores, strict=True):
            tokens = tuple(row[len(opening) : row.index(network.end, len(opening)) + 1])
            assert ours[tokens] == pytest.approx(merit.item(), abs=1e-4)


@torch.no_grad()
def test_a_step_brings_the_host_a_number_for_each_beam_in_one_transfer(tiny_generator, monkeypatch):
    network, sizes = load_network(*tiny_generator("bart")), []
    monkeypatch.setattr(torch.Tensor, "cpu", lambda tensor: sizes.append(tensor.numel()) or tensor)
    run_beams(
        network, [Beam(network, [0, 300 + n, 2]) for n in range(3)], BeamLimits(4, 6, no_repeat=3)
    )
    assert sizes[:-1] == [3 * 4] * 6


@given(arrays(int, st.tuples(st.just(3), st.integers(0, 7)), elements=st.integers(0, 2)), st.data())
def test_a_run_of_tokens_may_not_come_twice(written, data):
    size = data.draw(st.integers(0, 4))
    expected = set()
    for (row, tokens), token in product(enumerate(written.tolist()), range(3)):
        runs = list(zip(*([*tokens, token][k:] for k in range(size)), strict=False))
        if runs and runs[-1] in runs[:-1]:
            expected.add((row, token))
    ban_repeats(scores := torch.zeros(3, 3), torch.from_numpy(written), size)
    assert set(map(tuple, scores.nonzero().tolist())) == expected


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4, unique=True))
def test_even_an_untrained_model_is_made_to_use_every_concept(tiny_generator, concepts):
    (output,) = local_writer(tiny_generator, "bart", guarantee=True).write([concepts])
    assert sorted(mentioned(concepts, output.sentence)) == sorted(concepts)


@pytest.mark.parametrize("name", ["t5", "gpt2", "bert", "bert-masked"])
def test_an_order_can_be_enforced(tiny_generator, name):
    order = ["throw", "ice cream", "dog"]
    (output,) = local_writer(tiny_generator, name).write([order], Request(keep_order=True))
    assert mentioned(order, output.sentence) == order


def test_twelve_concepts_are_all_used_after_a_search(tiny_generator):
    concepts = ["dog", "throw", "cat", "catch", "ball", "girl"]
    concepts += ["park", "run", "tree", "boy", "man", "water"]
    (output,) = local_writer(tiny_generator, "bart", guarantee=True, search={"drafts": 2}).write(
        [concepts]
    )
    assert len(mentioned(concepts, output.sentence)) == 12


def test_a_concept_that_the_tokeniser_cannot_write_is_reported_missing(tiny_generator):
    (output,) = local_writer(tiny_generator, "bert", guarantee=True).write([["🐕", "dog"]])
    assert (output.candidates[0].coverage, output.order) == (0.5, ["dog", "🐕"])


def test_a_sentence_does_not_depend_on_the_rest_of_its_batch(tiny_generator):
    writer = local_writer(tiny_generator, "bart", search={"drafts": 2}, guarantee=True)
    writer.network.restrict(range(2, 300))
    sets = [["dog", "throw", "ball"], ["cat"], ["ice cream", "leaf"]]
    alone = [writer.write([each])[0].sentence for each in sets]
    assert [output.sentence for output in writer.write(sets)] == alone


def candidates(*scored):
    return [Candidate.of(["dog", "run", "park"], text, [], score, 1) for text, score in scored]


def test_a_missing_concept_is_planned_where_other_drafts_have_it():
    drafts = candidates(("A park with a dog", -1), ("In a park runs a dog", -2))
    plans = likely_plans(["dog", "run", "park"], drafts, SearchSettings(plans=2))
    assert plans[0] == ["park", "run", "dog"]
    assert [word for word in plans[1] if word != "run"] == ["park", "dog"]


def test_drafts_with_every_concept_need_no_second_pass():
    drafts = candidates(("A dog runs in a park", -1))
    assert likely_plans(["park", "run", "dog"], drafts, SearchSettings()) == []
    everything = SearchSettings(realise="all")
    assert likely_plans(["park", "run", "dog"], drafts, everything) == [["dog", "run", "park"]]


def test_coverage_outranks_likelihood_and_agreement_can_outweigh_it():
    pool = candidates(
        ("A dog", -0.1),
        ("Parks run dogs", -1.0),
        ("A dog runs in a park", -1.1),
        ("A dog runs in a big park", -1.2),
    )
    assert ranked(pool, 1.0) == [*pool[1:], pool[0]]
    assert ranked(pool, 1.0, agreement=3.0)[0] == pool[2]
