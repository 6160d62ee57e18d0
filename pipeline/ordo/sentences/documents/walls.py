"""Find the plain prose in a paragraph of Markdown. All else is a wall, which nothing crosses.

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
    from markdown_it.token import Token

_CUT = "\ufdd0"
"""A noncharacter. Around a number, it shows where in the parsed markup a sentence would start."""

_PAIRED_TAGS = "a|abbr|b|cite|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|u|var"
_TAG = re.compile(rf"(?i)<(?P<closes>/?)(?:(?P<paired>{_PAIRED_TAGS})|br|img|wbr)(?![\w-])")
_OPAQUE = re.compile(rf"(?s){CODE_OR_MATHS}|<\w+:[^<>\s]*>|(?<=\s)[\w-]+=\"[^\"]*\"")
_DESTINATION = re.compile(r"(?<=\]\()[^()]+(?=\))")
_LINK = re.compile(r"(?<![^\s*_])(!?\[)([^\[\]]*)(\](?:\([^()]*\)|\[[^\]]*\]))")
_OPENS_PROSE = re.compile(
    rf"""(?i)(?:[*_]{{1,3}}|~~)?(?:[^\x00-\x7f]|[a-z\d"'(]|`(?!``)|\$(?!\$)|&#?\w+;|!?\[(?![!/])"""
    rf"|<(?:{_PAIRED_TAGS}|img|https?:)(?![\w-]))"
)
# A line that opens with a label, such as `a.`, `(ii)` or `(@)`, may be an item of some dialect.
_ITEM_LABEL = re.compile(r"(?:\(?(?:[A-Za-z]|[ivx]{2,4}|[IVX]{2,4}|\d{1,3})[.)]|\(@\w*\))\s")
# These open a line and are no part of a sentence: a task's box, `Note:`, or a heading in bold.
_LEAD = re.compile(
    r"(?:\[[ xX]\] +|(?:[A-Z]{3,}:\s+|[A-Z][a-z]{2,}: +(?=[A-Z]))"
    r"|(\*\*|__)(?=\S)[^*_.!?\n]{1,40}(?:[.:]\1|\1[.:])\s+"
    r"|(\*\*|__)(?=\S)[^*_\n]*[^*_.!?\s]\2 *\n(?![a-z]))+"
)
_UNKNOWN_MARKUP = "{"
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
class MarkedSentence:
    """A sentence of a paragraph, with its offsets there."""

    start: int
    end: int = 0
    text: str = ""
    """The sentence as a model reads it, with no markup."""
    prose: str = ""
    """That text with stand-ins for code and maths, and a brace for any markup that is not known."""

    @property
    def has_unknown_markup(self) -> bool:
        return bool(_MARK.search(_HARMLESS.sub("x", self.prose)))

    @property
    def is_whole(self) -> bool:
        """Whether it ends as a sentence does, and closes its quotation marks and brackets."""
        signs = re.findall(r"[^\w\s\u2018\u2019]", self.prose)
        paired = sum(
            sign == '"' or unicodedata.category(sign) in ("Ps", "Pe", "Pi", "Pf") for sign in signs
        )
        return ends_sentence(self.text) and paired % 2 == 0


@cache
def parser() -> "MarkdownIt":
    """Make a parser of CommonMark and its common extensions.

    Footnotes stay where they are written, so that their spans are true, and a mark with no footnote
    is still a mark. Dollar maths is strict, so that "$5 and $6" is prose.
    """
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
class ProseFinder:
    """It finds the runs of plain prose in the paragraphs of one file."""

    references: dict[str, Any]
    """The file's links, as the parser found them."""
    abbreviations: Sequence[str]

    def runs(self, content: str, place: str) -> Iterator[list[MarkedSentence]]:
        """Yield each run of sentences between walls."""
        if _CUT in content:
            return
        for (start, end), continues_wall in _between_wall_lines(content):
            sentences = self._sentences(content, start, end, place)
            walls = _wall_indices(content, sentences, continues_wall)
            for wall, next_wall in pairwise([-1, *sorted(walls), len(sentences)]):
                if next_wall > wall + 1:
                    yield sentences[wall + 1 : next_wall]

    def _sentences(self, content: str, start: int, end: int, place: str) -> list[MarkedSentence]:
        """Split a stretch of a paragraph into sentences, with no border inside markup.

        Each possible border's offset is written into the text, which is then parsed. Those that
        come out in plain text, at the top level, are true borders.
        """
        text = _masked(_DESTINATION, content[start:end])
        cuts = [0, *self._possible_cuts(text, place), len(text)]
        with_cuts = "".join(f"{_CUT}{cut}{_CUT} {text[cut:stop]}" for cut, stop in pairwise(cuts))
        tokens = parser().parseInline(with_cuts, dict(self.references))[0].children or []
        sentences = _gather_sentences(tokens, start)
        ends = [*(sentence.start for sentence in sentences[1:]), end]
        for sentence, next_start in zip(sentences, ends, strict=True):
            source = content[sentence.start : next_start].rstrip()
            sentence.end = sentence.start + len(source.removesuffix("\\").rstrip())
            sentence.text = " ".join(sentence.text.split())
            has_escape = re.search(r"\\\S", _OPAQUE.sub("", source))
            if has_escape or not _OPENS_PROSE.match(source):
                sentence.prose += _UNKNOWN_MARKUP
        return sentences

    def _possible_cuts(self, text: str, place: str) -> Iterator[int]:
        """Find where sentences would start, in a copy that has spaces for markup."""
        copy = _masked(_OPAQUE, text).replace("\n", " ")
        copy = _LINK.sub(lambda link: " " * len(link[1]) + link[2] + " " * len(link[3]), copy)
        copy = re.sub(r"\\(?= |$)", " ", re.sub(r"[*_~]", " ", copy))
        for start, _ in sentence_spans(copy, place, self.abbreviations)[1:]:
            # A sentence starts with any markup that opens before its first word.
            while start and (text[start - 1] in "*_~[" or text.startswith("![", start - 1)):
                start -= 1
            if start and (text[start - 1].isspace() or needs_no_space(text[start - 1 : start + 1])):
                yield start


def _gather_sentences(tokens: Sequence["Token"], offset: int) -> list[MarkedSentence]:
    """Gather inline tokens into sentences. A new one starts at each cut that no markup encloses."""
    sentences: list[MarkedSentence] = []
    depth = 0
    for token in tokens:
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        depth += token.nesting
        if tag and tag["paired"]:
            depth += -1 if tag["closes"] else 1
        pieces = token.content.split(_CUT)  # Words and offsets alternate.
        if token.type == "text":
            for cut, words in zip([None, *pieces[1::2]], pieces[::2], strict=True):
                if cut and not depth:
                    sentences.append(MarkedSentence(offset + int(cut)))
                if words:
                    sentences[-1].text += words
                    sentences[-1].prose += words
        elif token.type.endswith("break"):
            sentences[-1].text += " "
            sentences[-1].prose += "\n"
        elif token.type.startswith(("code", "math")):
            sentences[-1].text += "".join(pieces[::2])
            sentences[-1].prose += _STAND_INS.get(token.type, _UNKNOWN_MARKUP)
        elif (token.type == "html_inline" and not tag) or depth < 0:
            sentences[-1].prose += _UNKNOWN_MARKUP
    if depth:
        sentences[-1].prose += _UNKNOWN_MARKUP
    return sentences


def _wall_indices(content: str, sentences: list[MarkedSentence], continues_wall: bool) -> set[int]:
    """Find the sentences that must stay in place."""
    marked = [index for index, sentence in enumerate(sentences) if sentence.has_unknown_markup]
    # Two marks may be a pair, and so enclose the sentences between them.
    walls = set(range(marked[0], marked[-1] + 1) if marked else ())
    if continues_wall:
        walls.add(0)
    has_capitals = not content.islower()
    for index, sentence in enumerate(sentences):
        # In lower case, it may be the end of a sentence that a wall or a block has broken.
        follows_wall = index == 0 or index - 1 in walls
        is_fragment = has_capitals and follows_wall and content[sentence.start].islower()
        if is_fragment or not sentence.is_whole or _has_title(content, sentence):
            walls.add(index)
    return walls


def _masked(pattern: re.Pattern[str], text: str) -> str:
    """Overwrite each match with letters, so that all offsets stay."""
    return pattern.sub(lambda match: "X" * len(match[0]), text)


def has_tags(content: str) -> bool:
    """Tell whether a paragraph has unknown markup that may pair up with some in another."""
    masked = _DESTINATION.sub("X", _OPAQUE.sub("X", content))
    opens_prose = all(_OPENS_PROSE.match(line.lstrip()) for line in masked.split("\n"))
    return not opens_prose or bool(re.search(r"[{}]|%%|</|<!--", _TAG.sub("X", masked)))


def _between_wall_lines(content: str) -> Iterator[tuple[Span, bool]]:
    """Yield the stretches between the lines that are no prose, less any lead such as `Note:`.

    Each comes with whether it may continue such a line, which was wrapped. Only a line after a
    whole sentence counts. One that comes inside a sentence makes that sentence a wall.
    """
    start = 0
    continues_wall = False
    after_sentence = True
    for line in lines_of(_masked(_OPAQUE, content)):
        text_start = line.start + len(line.text) - len(line.text.lstrip())
        line_end = line.start + len(line.source)
        lead = _LEAD.match(content, text_start) if after_sentence else None
        is_prose = _OPENS_PROSE.match(content, text_start) and not _ITEM_LABEL.match(
            content, text_start
        )
        is_wall = after_sentence and not lead and not is_prose
        if lead or is_wall:
            if content[start:text_start].strip():
                yield (start, text_start), continues_wall
            start = lead.end() if lead else line_end
            while content[start : start + 1].isspace():
                start += 1
            is_cut_off = len(line.text) > 50 and bool(re.search(r"[\w,] *$", line.text))
            continues_wall = is_wall and is_cut_off
        after_sentence = start >= line_end or ends_sentence(line.text.removesuffix("\\"))
    if content[start:].strip():
        yield (start, len(content)), continues_wall


def _has_title(content: str, sentence: MarkedSentence) -> bool:
    """Tell whether a sentence has a short line before a capital, which may be a title or a tag."""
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
