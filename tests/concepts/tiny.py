"""Real architectures at toy size, with random weights and tokenisers learned from the demo."""

import json
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "data" / "demo"


def _sentences():
    lines = (DEMO / "concepts" / "train.jsonl").read_text().splitlines()
    return [sentence for line in lines for sentence in json.loads(line)["scene"]]


def labelled_sentences():
    """For a critic: the demo's sentences are fine, and each is odd with its words reversed."""
    rows = [
        f"set {number}\t{text}\t{label}\n"
        for number, each in enumerate(_sentences()[:20])
        for text, label in ((each, "fine"), (" ".join(each.split()[::-1]), "odd"))
    ]
    return "".join(["concepts\tsentence\tlabel\n", *rows])


def _byte_pairs(template):
    tokeniser = Tokenizer(models.BPE())
    tokeniser.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokeniser.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=600,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokeniser.train_from_iterator(_sentences(), trainer)
    marks = [("<s>", 0), ("</s>", 2)]
    tokeniser.post_processor = processors.TemplateProcessing(template, special_tokens=marks)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokeniser, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )


def _save(folder, tokeniser, model_class, **sizes):
    torch.manual_seed(0)
    config = model_class.config_class(vocab_size=len(tokeniser), **sizes)
    model_class(config).save_pretrained(folder)
    tokeniser.save_pretrained(folder)
    return folder


def save_bart(folder):
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    both = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    model, tokeniser = transformers.BartForConditionalGeneration, _byte_pairs("<s> $A </s>")
    return _save(
        folder, tokeniser, model, d_model=32, max_position_embeddings=512, init_std=0.2, **both
    )


def save_t5(folder):
    model = transformers.T5ForConditionalGeneration
    tokens = {"pad_token_id": 1, "decoder_start_token_id": 1, "eos_token_id": 2}
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    return _save(folder, _byte_pairs("$A </s>"), model, **sizes, **tokens)


def save_gpt2(folder):
    sizes = {"n_embd": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.2}
    tokeniser = _byte_pairs("$A")
    tokeniser.chat_template = "{% for m in messages %}{{ m['content'] }}\n{% endfor %}"
    return _save(
        folder, tokeniser, transformers.GPT2LMHeadModel, bos_token_id=0, eos_token_id=2, **sizes
    )


def save_bert(folder):
    letters = sorted(set("".join(_sentences()).lower() + ":") - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    pieces += ["the", "dog", "ball", "girl", "throw", "throws", "cat", "sleeps"]
    tokeniser = transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    sizes = {"hidden_size": 32, "intermediate_size": 64, "initializer_range": 0.2}
    depth = {"num_hidden_layers": 2, "num_attention_heads": 2}
    return _save(folder, tokeniser, transformers.BertForMaskedLM, **sizes, **depth)


def save_roberta(folder):
    tokeniser = _byte_pairs("<s> $A </s>")
    tokeniser.sep_token = "</s>"
    sizes = {"hidden_size": 32, "intermediate_size": 64, "initializer_range": 0.2}
    depth = {"num_hidden_layers": 1, "num_attention_heads": 2, "type_vocab_size": 1}
    return _save(folder, tokeniser, transformers.RobertaForMaskedLM, **sizes, **depth)
