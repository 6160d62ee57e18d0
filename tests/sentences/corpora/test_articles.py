"""Each collection's layout, on model-written samples and on the public files themselves."""

import json

import pytest

from ordo.errors import OrdoError
from ordo.reading.text import File
from ordo.sentences.corpora.articles import COLLECTIONS, read_passages
from ordo.sentences.corpora.build import prepare_mix
from ordo.sentences.corpora.prepare import prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings

PASSAGE = ["Otters live by rivers.", "They eat fish & frogs.", "Then they sleep."]
TEXT = " ".join(PASSAGE)
OTHER = "It rained all day. The river rose. We went home."
WRAPPED = "Otters live by _rivers_. They eat fish\r\n& frogs. Then they sleep."
START, END = "*** START OF THE BOOK ***\r\n\r\n", f"\r\n\r\n*** END OF IT ***\r\n\r\n{OTHER}"

SAMPLES = {
    "wikiextractor": f'<doc title="Otter">\nOtter\n\n{TEXT.replace("&", "&amp;")}\n'
    f"It covers an area of , about. {OTHER}\n</doc>\n",
    "gutenberg": f"{OTHER}\r\n\r\n{START}CHAPTER I\r\n\r\n{WRAPPED}\r\n\r\n   {OTHER}{END}",
    "beeton": f"{START}{OTHER}\r\n\r\n_Mode_.--{WRAPPED}{END}",
    "wikinews": f'url,text\nu,"Monday, May 1\n\n{TEXT}\nAnn Roe: {OTHER}\n"\n',
    "ntrex": "A headline that ends.\n" + "\n".join(PASSAGE) + "\n",
    "state-of-the-union": f"1-1\t1950\tTO THE CONGRESS:\n1-2\t1950\t{TEXT}  (Applause.)\n",
    "openstax": "### Otters\n\n**Otters**{: data-type='term'} live by rivers "
    rf"([\[link\]](#f1)). They eat *fish* & frogs. Then they sleep."
    f"\n\n* {OTHER}\n\n### Review Questions\n\n{OTHER}\n",
    "squad": json.dumps(
        {"data": [{"title": "Otter", "paragraphs": [{"context": f"Otter [SEP] {TEXT}"}] * 2}]}
    ),
    "paragraphs": f"Chapter I\n{TEXT}\n\u2014 {OTHER}\n{OTHER[:-1]}[1].\n",
}


def encyclopedia(articles, paragraphs):
    return "".join(
        f'<doc title="Town {a}">\nTown {a}\n\n'
        + "".join(f"Town {a} has a park. It is park {p}. Go there.\n" for p in range(paragraphs))
        + "</doc>\n"
        for a in range(articles)
    )


@pytest.mark.parametrize("layout", COLLECTIONS)
def test_the_prose_is_kept_and_the_rest_is_left(write, layout):
    write("DOCUMENT_IDS.tsv", "one\n" * 4)
    found = read_passages(File(write("sample", SAMPLES[layout])), layout, 3)
    assert [sentences for _, sentences in found] == [PASSAGE]


def test_wikiextractors_json_lines_read_as_its_tags_do(write):
    line = json.dumps({"title": "Otter", "text": f"Otter\n\n{TEXT}\n"})
    found = read_passages(File(write("wiki", f"{line}\n{line}\n")), "wikiextractor", 3)
    assert list(found) == [("Otter", PASSAGE)] * 2


@pytest.mark.parametrize("layout", ["wikiextractor", "gutenberg", "wikinews", "squad"])
def test_another_layout_is_refused_by_name(write, layout):
    with pytest.raises(OrdoError, match=r"notes\.txt"):
        list(read_passages(File(write("notes.txt", f"{TEXT}\n{OTHER}\n")), layout, 1))


def test_paragraphs_are_joined_but_not_across_a_heading_or_an_article(write):
    text = "<doc 1>\nT\n\nOne is.\nTwo is.\n\nThree is.\nFour is. Five is.\nSix is.\n</doc>\n"
    text += "<doc 2>\nT\nSeven is.\nEight is.\n</doc>\n"
    found = read_passages(File(write("wiki", text)), "wikiextractor", 3)
    assert [sentences for _, sentences in found] == [["Three is.", "Four is.", "Five is."]]


def test_an_article_lies_in_one_split_and_a_limit_only_thins_it(write, tmp_path):
    write("wiki_00", encyclopedia(30, 4))
    keys = {"source": "s", "articles": "wikiextractor", "valid": 0.2, "test": 0.2}
    whole = prepare_corpus(CorpusSettings(**keys), tmp_path).splits
    towns = [{each.gold[0] for each in documents} for documents in whole.values()]
    assert sum(map(len, towns)) == len(set().union(*towns)) == 30
    thin = prepare_corpus(CorpusSettings(**keys, limit={"train": 7}), tmp_path)
    kept = thin.splits["train"]
    assert (len(kept), kept) == (7, [each for each in whole["train"] if each in kept])
    assert thin.splits["test"] == whole["test"]
    assert thin.dropped == {"train: over the limit": len(whole["train"]) - 7}


def test_outside_data_may_be_one_article(write, tmp_path):
    write("wiki_00", encyclopedia(1, 5))
    write("tales.tsv", "".join(f"Tale {n} began.\tIt ended.\n" for n in range(3)))
    parts = {"wiki": {"train": "wiki_00", "articles": "wikiextractor", "outside": True}}
    parts["tales"] = {"train": "tales.tsv", "valid": 1, "test": 1}
    corpus, _ = prepare_mix(CorpusSettings.parse({"source": "s", "parts": parts}, "t"), tmp_path)
    assert len(corpus.splits["train"]) == 5 + 1


@pytest.mark.parametrize(
    ("name", "layout", "join", "counted"),
    [
        ("squad-du/test-v1.1.json", "squad", 1, 1776),
        ("ntrex/newstest2019-src.eng.txt", "ntrex", 6, 305),
    ],
)
def test_the_public_files_give_about_as_many_passages_as_another_splitter_found(
    shared_data, name, layout, join, counted
):
    found = list(read_passages(File(shared_data / "mirror/prose" / name), layout, join))
    assert len(found) == pytest.approx(counted, rel=0.2)
