import random

import pytest
import torch
from peft import get_peft_model_state_dict
from safetensors.torch import save_file

from benchmarks.counts import counting
from ordo.concepts.generators.examples import TrainingPair
from ordo.concepts.generators.load import add_adapter, keeps_pretrained_encoder, load_network
from ordo.concepts.generators.network import ADAPTER
from ordo.concepts.generators.settings import LoraSettings
from ordo.concepts.generators.train import finetune
from ordo.errors import OrdoError
from ordo.kernels.packed import Packer, can_pack

ARCHITECTURES = ["bart", "t5", "gpt2", "bert", "bert-masked"]
PAIRS = [("dog", "the dog"), ("girl throw ball", "the girl throws the ball."), ("cat x", "cat")]


def encoded(network):
    return network.sources([x for x, _ in PAIRS]), network.targets([y for _, y in PAIRS])


@pytest.mark.parametrize("shortlist", [False, True])
@pytest.mark.parametrize("name", ARCHITECTURES)
@torch.no_grad()
def test_a_sentence_scores_the_same_alone_in_a_batch_and_step_by_step(
    tiny_generator, name, shortlist
):
    network = load_network(*tiny_generator(name))
    if shortlist:
        network.restrict(range(20))
    sources, targets = encoded(network)
    together = network.score(sources, targets).tolist()
    for row, target in enumerate(targets):
        scores, context = network.start(sources, targets)
        total, place = 0.0, row
        for token in target:
            total += scores[place, token].item()
            scores, place = network.step(context, [place], torch.tensor([token])), 0
        alone = network.score([sources[row]], [target]).item()
        assert [together[row], total] == pytest.approx([alone, alone], abs=1e-3)


def deeper(network):
    """With three layers, and for T5 the gated kind that Flan has."""
    config, gated = network.model.config, {"is_gated_act": True, "dense_act_fn": "gelu_new"}
    config.update({"num_decoder_layers": 3, **gated} if config.model_type == "t5" else {})
    config.update({"decoder_layers": 3} if config.model_type == "bart" else {})
    torch.manual_seed(0)
    network.model = type(network.model)(config).eval()
    return network


@pytest.mark.parametrize("name", ["bart", "t5"])
@torch.no_grad()
def test_beams_that_fork_die_and_leave_score_as_in_transformers_own_pass(tiny_generator, name):
    network, draw = deeper(load_network(*tiny_generator(name))), random.Random(0)
    sources = network.sources(["dog", "girl throw ball", "cat x", "a b c d", "run"])
    lives = [3, 20, 8, 8, 22]
    scores, context = network.start(sources, [()] * 5)
    rows = [(owner, network.opening) for owner in range(5)]
    for step in range(21):
        own = [
            [n for n, row in enumerate(rows) if row[0] == x] for x in range(5) if lives[x] > step
        ]
        parents = [n for each in own for n in draw.choices(each, k=draw.randint(1, 3))]
        tokens = [draw.randrange(3, 500) for _ in parents]
        rows = [(rows[n][0], [*rows[n][1], x]) for n, x in zip(parents, tokens, strict=True)]
        scores = network.step(context, parents, torch.tensor(tokens))
        owner, written = rows[row := draw.randrange(len(rows))]
        plain = network.model(torch.tensor([sources[owner]]), None, torch.tensor([written])).logits
        assert torch.allclose(scores[row], plain[0, -1].log_softmax(0), atol=1e-3)


@pytest.mark.parametrize("shortlist", [False, True])
@pytest.mark.parametrize("name", ["bart", "t5"])
def test_a_training_pass_never_waits_for_the_device(tiny_generator, name, shortlist):
    network = load_network(*tiny_generator(name)).train()
    if shortlist:
        network.restrict(range(20))
    batch = network.batch(*encoded(network))
    with counting() as counts:
        network(batch).sum().backward()
    assert (counts["waits"], counts["operations"] > 100) == (0, True)


@pytest.mark.parametrize("name", ["bart", "t5", "gpt2"])
@torch.no_grad()
def test_equation_1_matches_the_loss_that_transformers_computes(tiny_generator, name):
    network = load_network(*tiny_generator(name))
    source, target = (side[1] for side in encoded(network))
    if name == "gpt2":
        given, labels = source + target, [-100] * len(source) + target
    else:
        given, labels = source, target
    inputs = {"input_ids": torch.tensor([given])}
    if name == "bart":
        # Its decoder was pretrained on </s> <s> and then the sentence, and <s> is not scored.
        inputs["decoder_input_ids"], labels = torch.tensor([[2, 0, *target[:-1]]]), [-100, *target]
    loss = network.model(**inputs, labels=torch.tensor([labels])).loss
    assert network.score([source], [target]).item() == pytest.approx(
        -loss.item() * len(target), rel=1e-4
    )


@pytest.mark.parametrize("name", ["bert", "roberta"])
@torch.no_grad()
def test_bert_gen_reads_its_input_as_the_plain_model_does(tiny_generator, name):
    import transformers

    folder, settings = tiny_generator(name)
    network = load_network(folder, settings)
    [source] = network.sources(["girl throw ball"])
    plain = transformers.AutoModelForMaskedLM.from_pretrained(folder)(torch.tensor([source])).logits
    assert torch.allclose(network.start([source], [()])[0], plain[:, -1].log_softmax(-1), atol=1e-4)


@torch.no_grad()
def test_masked_bert_gen_scores_each_token_as_the_plain_model_fills_one_mask(tiny_generator):
    import transformers

    folder, settings = tiny_generator("bert-masked")
    network = load_network(folder, settings)
    plain = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    source, target = (side[1] for side in encoded(network))
    total = 0.0
    for place, token in enumerate(target):
        tokens = torch.tensor([[*source, *target[:place], network.tokeniser.mask_token_id]])
        seen = torch.ones(tokens.shape[1], tokens.shape[1], dtype=torch.bool).tril()
        seen[:, : len(source)] = True
        segments = torch.tensor([[0] * len(source) + [1] * (place + 1)])
        logits = plain(tokens, seen[None, None], segments).logits
        total += logits[0, -1].log_softmax(0)[token].item()
    assert network.score([source], [target]).item() == pytest.approx(total, abs=1e-3)


def test_masked_bert_gen_needs_a_mask_token(tiny_generator):
    with pytest.raises(OrdoError, match="has no mask token"):
        load_network(*tiny_generator("roberta", kind="bert-gen-masked"))


@pytest.mark.parametrize(
    ("name", "form"), [("bart", "token"), ("t5", "commas"), ("gpt2", "prompt"), ("bert", "token")]
)
def test_each_kind_learns_and_is_the_same_after_saving(tiny_generator, tmp_path, name, form):
    training = {"epochs": 12, "batch_size": 3, "learning_rate": 0.02, "clip": 1.0}
    model, settings = tiny_generator(
        name, format=form, training=training, dropout=0.0, shortlist=name in ("bart", "bert")
    )
    examples = [TrainingPair(x.split(), y) for x, y in PAIRS]
    network, curve = finetune(settings, model, examples, examples, tmp_path / "checkpoint.pt")
    assert curve.points[-1].valid < curve.points[0].valid / 2
    assert (len(network.tokens("[ORDERING]")) == 1) == (form == "token")
    network.save(tmp_path / "saved")
    loaded = load_network(tmp_path / "saved", settings)
    assert encoded(loaded) == encoded(network)
    assert loaded.tokens("a [ORDERING]") == network.tokens("a [ORDERING]")
    assert torch.allclose(
        loaded.score(*encoded(loaded)), network.score(*encoded(network)), atol=1e-5
    )


def test_a_model_of_another_kind_is_refused_with_the_kind_that_fits(tiny_generator):
    with pytest.raises(OrdoError, match="kind: causal"):
        load_network(*tiny_generator("gpt2", kind="seq2seq"))


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_an_adapter_learns_and_is_all_that_is_stored(tiny_generator, tmp_path, name):
    training = {"epochs": 8, "batch_size": 3, "learning_rate": 0.02}
    model, settings = tiny_generator(name, lora={"rank": 2}, training=training, dropout=0.0)
    examples = [TrainingPair(x.split(), y) for x, y in PAIRS]
    network, _ = finetune(settings, model, examples, examples, tmp_path / "checkpoint.pt")
    (own := tmp_path / "own").mkdir()
    network.save(own)
    assert [file.name for file in own.iterdir()] == ["adapter.safetensors"]
    tuned, loaded, base = (
        each.score(*encoded(network))
        for each in (network, load_network(model, settings, own), load_network(model, settings))
    )
    assert torch.allclose(loaded, tuned, atol=0.05)
    assert tuned.sum() > base.sum() + 5


def test_an_adapter_needs_layers_that_the_model_has(tiny_generator, tmp_path):
    model, settings = tiny_generator("t5", lora={"modules": ["q_proj"]})
    examples = [TrainingPair(["dog"], "A dog.")]
    with pytest.raises(OrdoError, match="no linear layer named q_proj"):
        finetune(settings, model, examples, examples, tmp_path / "checkpoint.pt")


@pytest.mark.parametrize(
    ("name", "modules"), [("t5", []), ("gpt2", []), ("bert", ["query", "token_type_embeddings"])]
)
@torch.no_grad()
def test_a_stored_adapter_changes_the_weights_as_peft_does(tiny_generator, tmp_path, name, modules):
    folder, settings = tiny_generator(name, lora={"rank": 2, "modules": modules})
    adapted = load_network(folder, settings)
    add_adapter(adapted.model, settings.lora)
    for parameter in adapted.parameters():
        if parameter.requires_grad:
            parameter.copy_(torch.randn_like(parameter).div(4).half())
    adapted.save(tmp_path)
    for layer in adapted.modules():
        if hasattr(layer, "merge"):
            layer.merge()
    loaded = load_network(folder, settings, tmp_path)
    torch.testing.assert_close(loaded.score(*encoded(loaded)), adapted.score(*encoded(loaded)))

    other, other_settings = tiny_generator("bart", lora={"rank": 2})
    with pytest.raises(OrdoError, match="is for another model"):
        load_network(other, other_settings, tmp_path)


def test_a_prompt_goes_round_the_concepts(tiny_generator):
    _, settings = tiny_generator("t5", format="commas", prompt="Use {}. {Go}")
    assert settings.input(["Priya", "plant_V"]) == "Use Priya, plant. {Go}"


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"prompt": "Write"}, "prompt: needs {}"),
        ({"tune": False, "lora": {}}, "tune: must be true"),
        ({"lora": {}, "format": "token"}, "needs full tuning"),
    ],
)
def test_settings_that_cannot_work_are_refused(tiny_generator, keys, fault):
    with pytest.raises(OrdoError, match=fault):
        tiny_generator("t5", **keys)


@pytest.mark.parametrize(("module", "shared"), [("EncDecAttention.q", True), ("q", False)])
def test_an_encoder_is_lent_only_if_no_adapter_changed_it(tiny_generator, tmp_path, module, shared):
    folder, settings = tiny_generator("t5")
    settings = settings.model_copy(update={"lora": LoraSettings(rank=2, modules=[module])})
    network = load_network(folder, settings)
    add_adapter(network.model, settings.lora)
    save_file(get_peft_model_state_dict(network.model), tmp_path / ADAPTER)
    network = load_network(folder, settings, tmp_path)
    assert keeps_pretrained_encoder(network, settings, tmp_path) == shared


@pytest.mark.skipif(not can_pack(torch.device("cpu")), reason="needs an x86 CPU")
@pytest.mark.parametrize("name", ["bart", "t5", "bert"])
@torch.no_grad()
def test_a_packed_model_scores_as_one_whose_weights_are_rounded(tiny_generator, name):
    network = deeper(load_network(*tiny_generator(name)))
    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.copy_(layer.weight.half())
    plain = network.score(*encoded(network))
    packer = Packer([network.model])
    for _ in range(2):
        packer.expect(1)
        assert torch.allclose(network.score(*encoded(network)), plain, atol=1e-3)


@pytest.mark.parametrize("name", ["bart", "t5"])
@torch.no_grad()
def test_a_step_of_writing_never_waits_for_the_device(tiny_generator, name):
    network = load_network(*tiny_generator(name))
    _, context = network.start(network.sources(["dog", "girl throw ball"]), [(), ()])
    with counting() as counts:
        network.step(context, [0, 1, 1], torch.tensor([5, 6, 7]))
    assert (counts["waits"], counts["operations"] > 10) == (0, True)
