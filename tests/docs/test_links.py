"""Each link in the manual leads to a file, and to a heading that it has."""

import re
from itertools import chain, count, pairwise

import pytest
from markdown_it import MarkdownIt

from tests.pipeline.workspaces import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("data/*/README.md")])


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = [child for token in parse(page) for child in token.children or []]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """GitHub makes an anchor from a heading's words, and numbers any that comes again."""
    anchors = set()
    for opening, heading in pairwise(parse(page)):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            candidates = chain([name], (f"{name}-{number}" for number in count(1)))
            anchors.add(next(candidate for candidate in candidates if candidate not in anchors))
    return anchors


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_somewhere(page):
    broken = []
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
