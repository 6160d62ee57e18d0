"""The tables as Markdown and as LaTeX."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from ordo.report.caveats import Caveat
from ordo.report.tables import latex, markdown
from ordo.report.tables.table import Cell, Table, TableRow


def texts(source):
    """What each cell, heading, paragraph and list item reads as. Any markup in one fails."""
    found = []
    for token in MarkdownIt().enable(["table", "strikethrough"]).parse(source):
        assert token.type != "html_block"
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text"}
            found.append("".join(child.content for child in token.children))
    return found


def table_of(text):
    row = TableRow([text, text], {"tau": Cell("-0.500", -0.5, "± 0.100")}, [Caveat("subset", text)])
    return Table("Scores", text, ["Run", text], ["tau"], [row])


def test_markdown_reads_back_as_the_users_text(markup):
    assert texts(markdown.markdown([("Mine", table_of(markup))])) == [
        *("Results", "Mine: scores", markup),
        *("Run", markup, "τ"),
        *(f"{markup} (subset)", markup, "-0.500 ± 0.100"),
        f"subset: {markup}",
    ]


def test_a_line_break_does_not_end_a_markdown_row():
    assert "two lines (subset)" in texts(markdown.markdown([("Mine", table_of("two\r\nlines"))]))


def test_github_gets_nothing_to_make_a_link_or_a_formula_of():
    escaped = markdown.escape("www.a.org https://b.org @c $d$ :smile:")
    assert escaped == r"www\.a.org https\://b.org \@c \$d\$ \:smile:"


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5% of $1 & #2_b", r"5\% of \$1 \& \#2\_b"),
        ("^^5c ~", r"\textasciicircum{}\textasciicircum{}5c \textasciitilde{}"),
        ("<a|b>", r"\textless{}a\textbar{}b\textgreater{}"),
        ("[MASK] *", "{[}MASK{]} {*}"),
        ("a---b", "a-{}-{}-b"),
        ("two\n\nlines\x00", "two lines"),
        ("τ ± é", r"$\tau$ $\pm$ é"),
    ],
)
def test_latex_escapes_what_it_would_obey(text, escaped):
    assert latex.escape(text) == escaped


def test_both_files_hold_every_table_with_its_scores_and_marks(study, section):
    tables = [table for each in section.values() for table in each.tables]
    md, tex = study.read("tables.md"), study.read("tables.tex")
    assert MarkdownIt().enable("table").render(md).count("<table>") == len(tables)
    assert tex.count(r"\begin{tabular}") == len(tables)
    cell = section["nips"].tables[0].rows[1].cells["tau"]
    assert re.search(rf"plain \(split\) +\| +{re.escape(f'{cell.text} {cell.uncertainty}')}", md)
    assert rf"plain \emph{{(split)}} & {cell.text} " in tex
    assert r"STaCK & \textbf{0.8166} & \textbf{37.31} \\" in tex


def test_each_latex_table_has_a_label_of_its_own(study):
    tex = study.read("tables.tex")
    labels = re.findall(r"\\label\{(.*)\}", tex)
    assert len(set(labels)) == len(labels) == tex.count(r"\begin{table}")
    assert "tab:sentence-ordering-on-nips:whole-orders" in labels


def test_the_best_run_and_the_best_published_row_are_bold_and_no_oracle_is():
    def row(name, tau, *marks, part=""):
        scores = {"tau": Cell(f"{tau:.2f}", tau), "repaired": Cell("3", 3), "vs a": Cell("1", 1)}
        return TableRow([name], scores, [Caveat(mark, "") for mark in marks], part)

    ours = [row("a", 0.5), row("b", 0.701), row("tied", 0.699), row("cheat", 1, "oracle")]
    ours.append(row("elsewhere", 0.1, part="recipes"))
    theirs = [row("old", 0.6), row("new", 0.8)]
    table = Table("Scores", "", ["Run"], ["tau", "repaired", "vs a"], ours, "A paper", theirs)
    lines = latex.latex([("Mine", table)]).splitlines()
    bold = [
        (line.split()[0], *re.findall(r"textbf\{(.*?)\}", line))
        for line in lines
        if "textbf" in line
    ]
    assert bold == [("b", "0.70"), ("tied", "0.70"), ("elsewhere", "0.10"), ("new", "0.80")]


def test_every_latex_row_has_as_many_cells_as_its_table(study):
    pattern = r"\\begin\{tabular\}\{(\w+)\}(.*?)\\end\{tabular\}"
    tables = re.findall(pattern, study.read("tables.tex"), re.DOTALL)
    assert tables
    for sides, body in tables:
        rows = [x for x in body.splitlines() if x.endswith(r"\\") and "multicolumn" not in x]
        assert {len(re.split(r"(?<!\\)&", row)) for row in rows} == {len(sides)}


def typeset(tables, folder):
    """What pdfLaTeX logs of a paper that reads the tables."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on PATH")
    if subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).returncode:
        pytest.skip("LaTeX has no booktabs")
    (folder / "tables.tex").write_text(tables, encoding="utf-8")
    (folder / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\listoftables\input{tables}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    for _ in range(2):  # The second pass reads the labels and captions back.
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def test_pdflatex_sets_the_tables(study, tmp_path):
    log = typeset(study.read("tables.tex"), tmp_path)
    assert "Overfull" not in log
    assert "multiply defined" not in log


def test_pdflatex_sets_many_tall_tables_with_text_in_any_script(tmp_path):
    text = " ".join(map(chr, range(0xA1, 0x180))) + " \u0436 \u4e2d \U0001f600 \u201ca\u201d \u2026"
    tall = replace(table_of("a"), rows=table_of("a").rows * 70)
    tables = [(f"Corpus {number}", tall) for number in range(60)] + [
        ("Any", replace(table_of("\u0436"), caption=text))
    ]
    assert "too large" not in typeset(latex.latex(tables), tmp_path)
