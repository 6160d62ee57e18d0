"""Within a paragraph of Markdown, which sentences are plain prose. All else is a wall.

Prose is told by what it may hold: words, punctuation and the inline markup that the parser knows.
So the syntax of a dialect needs no rule to be left alone.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ordo.reading.cells import ends_sentence
from ordo.reading.spans import Span
from ordo.reading.text import lines_of
from ordo.sentences.documents.passages import CODE_OR_MATHS, needs_no_space
from ordo.sentences.documents.prose import sentence_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CUT = "\ufdd0"
"""A noncharacter. Around a number, it shows where in the parsed markup a sentence would start."""

_PAIRED_TAGS = "a|abbr|b|cite|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|u|var"
_TAG = re.compile(rf"(?i)<(/?)(?:({_PAIRED_TAGS})|br|img|wbr)(?![\w-])")
_OPAQUE = re.compile(rf"(?s){CODE_OR_MATHS}|<\w+:[^<>\s]*>|(?<=\s)[\w-]+=\"[^\"]*\"")
_DESTINATION = re.compile(r"(?<=\]\()[^()]+(?=\))")
_LINK = re.compile(r"(?<![^\s*_])(!?\[)([^\[\]]*)(\](?:\([^()]*\)|\[[^\]]*\]))")
_OPENS_PROSE = re.compile(
    rf"""(?i)(?:[*_]{{1,3}}|~~)?(?:[^\x00-\x7f]|[a-z\d"'(]|`(?!``)|\$(?!\$)|&#?\w+;|!?\[(?![!/])"""
    rf"|<(?:{_PAIRED_TAGS}|img|https?:)(?![\w-]))"
)
# What opens a line and is no part of a sentence: a task's box, a label or a heading in bold.
_LEAD = re.compile(
    r"(?:\[[ xX]\] +|[A-Z]{3,}:\s+|(\*\*|__)(?=\S)[^*_.!?\n]{1,40}(?:[.:]\1|\1[.:])\s+"
    r"|(\*\*|__)(?=\S)[^*_\n]*[^*_.!?\s]\2 *\n(?![a-z]))+"
)
_STAND_INS = {"code_inline": "X", "math_inline": "$0"}
_HARMLESS = re.compile(r"\w+://\S+|\[(?:[-@\d][^\[\]]*|sic)\]|\[\[[^\[\]]*\]\]|~(?=\d)| > |\(s\)")
_MARK = re.compile(
    r"""[{}<>|\\^~*`\[\]=] | \b_ | _\b               # Signs that prose does without.
    | (?!(?<=\d)%[:;!])[%+:;@$/#&!]{2}              # Two of those that it has singly,
    | (?<!\S)[%+/&!:;][A-Za-z]+(?![\w:/.-])         # or one that opens a word,
    | [.!?][%+@#/$&] | \n[-+#:!%/@;.,?]             # follows a full stop or opens a line.
    | [a-z]\( | \ \#\                               # A call or a comment, as in code.
    """,
    re.VERBOSE,
)


@dataclass
class Sentence:
    start: int
    end: int = 0
    text: str = ""
    """As a model reads it, with no markup."""
    prose: str = ""
    """That text less its code and maths, and with a brace for any markup that is not known."""

    @property
    def has_marks(self) -> bool:
        return bool(_MARK.search(_HARMLESS.sub("x", self.prose)))

    @property
    def is_whole(self) -> bool:
        """Whether it ends as a sentence does, and closes its quotation marks and brackets."""
        marks = (
            unicodedata.category(sign) for sign in re.findall(r"[^\w\s\u2018\u2019]", self.prose)
        )
        count = sum(kind in ("Ps", "Pe", "Pi", "Pf") for kind in marks) + self.prose.count('"')
        return ends_sentence(self.text) and count % 2 == 0


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.container import container_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    return (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .use(front_matter_plugin)
        .use(footnote_plugin, move_to_end=False, always_match_refs=True)
        .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
        .use(amsmath_plugin)
        .use(deflist_plugin)
        .use(container_plugin, "any", validate=lambda *_: True)
        .use(admon_plugin)
    )


@dataclass(frozen=True)
class Splitter:
    references: dict[str, Any]
    """The file's links, as the parser found them."""
    abbreviations: Sequence[str]

    def runs(self, content: str, place: str) -> Iterator[list[Sentence]]:
        """Yield each run of sentences between walls."""
        has_capitals = not content.islower()
        for (start, end), continues in [] if _CUT in content else _between_wall_lines(content):
            sentences = self.sentences(content, start, end, place)
            marked = [index for index, sentence in enumerate(sentences) if sentence.has_marks]
            # Two marks may be a pair, and so enclose the sentences between them.
            walls = set(range(marked[0], marked[-1] + 1) if marked else ())
            if continues:
                walls.add(0)
            for index, sentence in enumerate(sentences):
                # In lower case, it may be the end of a sentence that a wall or a block has broken.
                is_end = content[sentence.start].islower() and (not index or index - 1 in walls)
                if (
                    (is_end and has_capitals)
                    or not sentence.is_whole
                    or _has_title(content, sentence)
                ):
                    walls.add(index)
            for wall, next_wall in pairwise([-1, *sorted(walls), len(sentences)]):
                if next_wall > wall + 1:
                    yield sentences[wall + 1 : next_wall]

    def sentences(self, content: str, start: int, end: int, place: str) -> list[Sentence]:
        """Split a stretch of a paragraph. No border falls inside markup."""
        text = _DESTINATION.sub(lambda span: "X" * len(span[0]), content[start:end])
        cuts = [0, *self._cuts(text, place)]
        pieces = (text[first:last] for first, last in zip(cuts, [*cuts[1:], None], strict=True))
        marked = "".join(f"{_CUT}{cut}{_CUT} {x}" for cut, x in zip(cuts, pieces, strict=True))
        sentences: list[Sentence] = []
        depth = 0
        for token in parser().parseInline(marked, dict(self.references))[0].children or []:
            tag = _TAG.match(token.content) if token.type == "html_inline" else None
            depth += token.nesting + ((-1 if tag[1] else 1) if tag and tag[2] else 0)
            parts = token.content.split(_CUT)
            if token.type == "text":
                for cut, words in zip([None, *parts[1::2]], parts[::2], strict=True):
                    if cut and not depth:
                        sentences.append(Sentence(start + int(cut)))
                    if words:
                        sentences[-1].text += words
                        sentences[-1].prose += words
            elif token.type.endswith("break"):
                sentences[-1].text += " "
                sentences[-1].prose += "\n"
            elif token.type.startswith(("code", "math")):
                sentences[-1].text += "".join(parts[::2])
                sentences[-1].prose += _STAND_INS.get(token.type, "{")
            elif (token.type == "html_inline" and not tag) or depth < 0:
                sentences[-1].prose += "{"
        sentences[-1].prose += "{" * abs(depth)
        for sentence, following in zip(sentences, [*sentences[1:], Sentence(end)], strict=True):
            source = content[sentence.start : following.start].rstrip()
            sentence.end = sentence.start + len(source.removesuffix("\\").rstrip())
            sentence.text = " ".join(sentence.text.split())
            if not _OPENS_PROSE.match(source) or re.search(r"\\\S", _OPAQUE.sub("", source)):
                sentence.prose += "{"
        return sentences

    def _cuts(self, text: str, place: str) -> Iterator[int]:
        """Find where sentences would start, in a copy that has spaces for markup."""
        copy = _OPAQUE.sub(lambda span: "X" * len(span[0]), text).replace("\n", " ")
        copy = _LINK.sub(lambda link: " " * len(link[1]) + link[2] + " " * len(link[3]), copy)
        copy = re.sub(r"\\(?= |$)", " ", re.sub(r"[*_~]", " ", copy))
        for start, _ in sentence_spans(copy, place, self.abbreviations)[1:]:
            while start and (text[start - 1] in "*_~[" or text.startswith("![", start - 1)):
                start -= 1
            if start and (text[start - 1].isspace() or needs_no_space(text[start - 1 : start + 1])):
                yield start


def has_tags(content: str) -> bool:
    """Whether a paragraph has unknown markup that may pair up with some in another paragraph."""
    masked = _DESTINATION.sub("X", _OPAQUE.sub("X", content))
    opens_prose = all(_OPENS_PROSE.match(line.lstrip()) for line in masked.split("\n"))
    return not opens_prose or bool(re.search(r"[{}]|%%|</|<!--", _TAG.sub("X", masked)))


def _between_wall_lines(content: str) -> Iterator[tuple[Span, bool]]:
    """Yield the stretches between lines that are no prose, and whether each continues its line.

    Such a line comes after a whole sentence. One that comes inside a sentence makes that a wall.
    """
    masked = _OPAQUE.sub(lambda span: "X" * len(span[0]), content)
    start = 0
    continues = False
    after_sentence = True
    for line in lines_of(masked):
        first = line.start + len(line.text) - len(line.text.lstrip())
        end = line.start + len(line.source)
        lead = _LEAD.match(content, first) if after_sentence else None
        is_wall = after_sentence and not lead and not _OPENS_PROSE.match(content, first)
        if lead or is_wall:
            if content[start:first].strip():
                yield (start, first), continues
            start = lead.end() if lead else end
            start += len(content[start : start + 100]) - len(content[start : start + 100].lstrip())
            continues = is_wall and len(line.text) > 50 and bool(re.search(r"[\w,] *$", line.text))
        after_sentence = start >= end or ends_sentence(line.text.removesuffix("\\"))
    if content[start:].strip():
        yield (start, len(content)), continues


def _has_title(content: str, sentence: Sentence) -> bool:
    """Whether a short line of it may be a title or a tag, since the next starts a sentence."""
    if "\n" not in content[sentence.start : sentence.end]:
        return False
    start = content.rfind("\n", 0, sentence.start) + 1
    end = content.find("\n", sentence.end)
    lines = content[start : None if end < 0 else end].split("\n")
    width = min(max(map(len, lines)), 72)
    return any(
        below.lstrip(' *_"')[:1].isupper() and len(f"{line} {below.split()[0]}") < 0.7 * width
        for line, below in pairwise(lines)
    )
