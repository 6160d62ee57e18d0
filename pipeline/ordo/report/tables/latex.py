"""Tables as LaTeX, to be read with `\\input` under the packages booktabs and graphicx."""

from collections.abc import Iterable

from ordo.report.tables.table import Cell, Row, Table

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
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex(tables: Iterable[tuple[str, Table]]) -> str:
    """From each table, with the title of its section."""
    floats = "\n".join(_float(section, table) for section, table in tables)
    return "% Needs \\usepackage{booktabs,graphicx}.\n\n" + floats


def escape(text: str) -> str:
    printable = "".join(filter(str.isprintable, " ".join(text.split())))
    return printable.translate(_ESCAPES).replace("--", "-{}-").replace("--", "-{}-")


def _float(section: str, table: Table) -> str:
    body = [_line(map(escape, table.headings)), r"\midrule"]
    body += (_row(table, row) for row in table.rows)
    if table.published:
        paper = rf"\multicolumn{{{len(table.headings)}}}{{l}}{{\emph{{{escape(table.paper)}}}}}"
        body += [r"\midrule", _line([paper]), *(_row(table, row) for row in table.published)]
    notes = (rf"\par\emph{{{mark}}}: {escape(text)}" for mark, text in table.notes)
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{escape(f'{section}: {table.title.lower()}. {table.caption}')}}}",
        _SHRINK_TO_FIT,
        rf"\begin{{tabular}}{{{'l' * len(table.labels)}{'r' * len(table.columns)}}}",
        r"\toprule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}",
        r"\par\smallskip\footnotesize\raggedright",
        *notes,
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(table: Table, row: Row) -> str:
    name, *labels = map(escape, row.labels)
    marks = rf" \emph{{({', '.join(row.marks)})}}" * bool(row.marks)
    return _line([name + marks, *labels, *(_cell(row.cells.get(x)) for x in table.columns)])


def _cell(cell: Cell | None) -> str:
    if not cell:
        return "--"
    text, doubt = (escape(part).replace("-", "$-$") for part in (cell.text, cell.doubt))
    return rf"{text} {{\scriptsize {doubt}}}" if doubt else text


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
