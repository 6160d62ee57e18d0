"""Tables as LaTeX, to be read with `\\input` under the packages booktabs and graphicx."""

import re
import unicodedata
from collections.abc import Iterable

from ordo.report.tables.table import Cell, Table, TableRow

_ESCAPES = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "#$%&_{}"}
    # After the `\\` that ends a row, these would be read as its options.
    | {symbol: f"{{{symbol}}}" for symbol in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "τ": r"$\tau$",
        "±": r"$\pm$",
    }
)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_OTHERS = "\u2013\u2014\u2018\u2019\u201c\u201d\u2026\xdf\xc6\xe6\xd8\xf8\u0141\u0142"
"""pdfLaTeX's default fonts have ASCII, Latin letters with those accents, and these characters."""
_HEADER = r"""% Needs \usepackage{booktabs,graphicx}.
% pdfLaTeX shows the code point of a character that it cannot set. LuaLaTeX and XeLaTeX set it.
\providecommand{\ordochar}{}
\DeclareRobustCommand{\ordochar}[2]{\ifdefined\Umathcode#1\else[U+#2]\fi}
"""
_SHRINK_TO_FIT = (
    r"\resizebox*{!}{\ifdim\totalheight>.7\textheight.7\textheight\else\totalheight\fi}{%",
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
)
_MOST_FLOATS = 16
"""LaTeX stops if too many tables wait for a page."""


def latex(tables: Iterable[tuple[str, Table]]) -> str:
    """Write the tables, each given with the title of its section."""
    parts = [_HEADER]
    for count, (section, table) in enumerate(tables):
        if count and count % _MOST_FLOATS == 0:
            parts.append("\\clearpage\n")
        parts.append(_float(section, table))
    return "\n".join(parts)


def escape(text: str) -> str:
    """Make any text safe to set, on one line."""
    one_line = " ".join(unicodedata.normalize("NFC", text).split())
    escaped = "".join(_character(character) for character in one_line if character.isprintable())
    # LaTeX would join hyphens into a dash.
    return re.sub(r"-(?=-)", "-{}", escaped)


def _character(character: str) -> str:
    if ord(character) in _ESCAPES:
        return character.translate(_ESCAPES)
    if character.isascii() or character in _OTHERS:
        return character
    letter = unicodedata.normalize("NFD", character).rstrip(_ACCENTS)
    is_accented_latin = ord(character) < 0x180 and letter.isascii()
    if is_accented_latin:
        return character
    return rf"\ordochar{{{character}}}{{{ord(character):04X}}}"


def _label(section: str, table: Table) -> str:
    """Make a label such as `tab:sentence-ordering-on-nips:whole-orders`."""
    titles = (re.sub(r"[^\w-]+", "-", title.lower()) for title in (section, table.title))
    return ":".join(["tab", *titles])


def _float(section: str, table: Table) -> str:
    body = [_line(map(escape, table.headings)), r"\midrule"]
    body += (_row(table, row) for row in table.rows)
    if table.published:
        paper = rf"\multicolumn{{{len(table.headings)}}}{{l}}{{\emph{{{escape(table.paper)}}}}}"
        body += [r"\midrule", _line([paper]), *(_row(table, row) for row in table.published)]
    notes = (rf"\par\emph{{{mark}}}: {escape(text)}" for mark, text in table.notes)
    title = escape(f"{section}: {table.title.lower()}")
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption[{title}]{{{title}. {escape(table.caption)}}}",
        rf"\label{{{_label(section, table)}}}",
        *_SHRINK_TO_FIT,
        rf"\begin{{tabular}}{{{'l' * len(table.labels)}{'r' * len(table.columns)}}}",
        r"\toprule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}}",
        r"\par\smallskip\footnotesize\raggedright",
        *notes,
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(table: Table, row: TableRow) -> str:
    name, *labels = map(escape, row.labels)
    if row.marks:
        name += rf" \emph{{({', '.join(row.marks)})}}"
    figures = (_cell(row.cells.get(metric), table.is_best(row, metric)) for metric in table.columns)
    return _line([name, *labels, *figures])


def _cell(cell: Cell | None, best: bool) -> str:
    if not cell:
        return "--"
    text = _figure(cell.text)
    if best:
        text = rf"\textbf{{{text}}}"
    if cell.uncertainty:
        text += rf" {{\scriptsize {_figure(cell.uncertainty)}}}"
    return text


def _figure(text: str) -> str:
    return escape(text).replace("-", "$-$")


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
