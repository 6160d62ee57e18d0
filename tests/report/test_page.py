"""The page as Chromium lays it out, in frames of a desk's width and a phone's."""

import html
import json
import os
import re
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

OBSERVER = """<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,"><pre></pre>
<iframe src="report.html" width="1280"></iframe><iframe src="report.html" width="390"></iframe>
<script>
onload = () => document.querySelector("pre").textContent = JSON.stringify([0, 1].map(index => {
  const page = frames[index].document, all = (css, root = page) => [...root.querySelectorAll(css)];
  const box = element => element.getBoundingClientRect();
  const cells = row => [...row.cells].map(cell => cell.innerText.replace(/\\s+/g, " ").trim());
  all("summary").forEach(summary => summary.click());
  return {
    title: page.title,
    text: page.body.innerText,
    tags: [...new Set(all("*").map(element => element.localName))],
    addresses: all("[src], [href]").map(x => x.getAttribute("src") ?? x.getAttribute("href")),
    targets: all("nav a").map(link => page.querySelector(link.hash + " h2").textContent),
    hints: all("[title]").map(element => element.title),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scrolled: all(".scroll").filter(x => x.scrollWidth > x.clientWidth).length,
    rows: all("tr", page.querySelector(".scores")).map(cells),
    dots: all(".range i", page.querySelector(".scores")).map(dot => box(dot).left),
    firstCase: all("tbody tr", page.querySelector("#sentences-nips .case")).map(cells),
    charts: all("svg").map(svg => ({
      width: box(svg).width,
      points: all("circle", svg).length,
      clipped: all("circle, text", svg).filter(part =>
        box(part).left < box(svg).left - 1 || box(part).right > box(svg).right + 1 ||
        box(part).top < box(svg).top - 1 || box(part).bottom > box(svg).bottom + 1
      ).map(part => part.outerHTML),
    })),
  };
}));
</script>"""


@pytest.fixture(scope="module")
def visit(study, tmp_path_factory):
    """What each frame showed, and the paths that the server was asked for."""
    site, requests = tmp_path_factory.mktemp("site"), set()
    shutil.copy(study.results / "report.html", site)
    (site / "observer.html").write_text(OBSERVER)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.add(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        command = [
            CHROMIUM,
            *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
            *("--disable-background-networking", "--disable-component-update"),
            *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
            f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
            *("--dump-dom", f"http://127.0.0.1:{server.server_port}/observer.html"),
        ]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        finally:
            server.shutdown()
    observed = re.search("<pre>(.+?)</pre>", done.stdout)
    assert observed, done.stderr[-2000:]
    desk, phone = json.loads(html.unescape(observed[1]))
    return {"desk": desk, "phone": phone, "requests": requests}


def test_the_page_asks_for_nothing_and_runs_nothing(visit):
    assert visit["requests"] == {"/observer.html", "/report.html"}
    assert all(each.startswith(("#", "data:")) for each in visit["desk"]["addresses"])
    assert not {"script", "img", "iframe", "object"} & set(visit["desk"]["tags"])


def test_users_text_is_shown_as_it_was_written(visit, study, markup):
    text = visit["desk"]["text"]
    assert visit["desk"]["title"] == "Ordo report: study"
    assert f"Step 1 of study 0. {markup}" in text
    model = study.run("generations.hosted").signature["model"]
    assert markup in model
    assert f"model\n{model}\n" in text
    assert f"\n{markup}\n" in text.split("Best cases")[-1]
    assert f"lab/small stands in for {markup}." in visit["desk"]["hints"]
    assert ", <b>" in text


def test_the_navigation_reaches_every_dataset(visit, section):
    assert visit["desk"]["targets"] == [each.title for each in section.values()]


def test_our_marked_runs_stand_above_the_published_rows(visit, study):
    header, stack, plain, _, source, *theirs = visit["desk"]["rows"]
    scores = study.run("orderings.plain").scores
    assert header[:3] == ["Run", "τ", "PMR"]
    assert stack[0] == "stack (2 seeds) split stand-in"
    assert plain[1] == "{:.3f} [{:.3f}, {:.3f}]".format(
        scores["test"]["tau"], *scores["intervals"]["tau"]
    )
    assert source == ["Published: Ghosal et al. 2021"]
    assert theirs[-1][:3] == ["STaCK", "0.8166", "37.31"]


def test_the_dots_beside_a_table_are_in_the_order_of_its_scores(visit):
    taus = [float(row[1].split()[0]) for row in visit["desk"]["rows"][1:] if len(row) > 1]
    dots = [dot for _, dot in sorted(zip(taus, visit["desk"]["dots"], strict=True))]
    assert dots == sorted(dots)
    assert dots[-1] - dots[0] > 50


def test_a_case_gives_each_sentence_the_place_that_each_run_chose(visit, section):
    rows, runs = visit["desk"]["firstCase"], section["nips"].extremes[0].cases[0]
    for column, case in enumerate(runs.values(), 2):
        predicted = [row[1] for row in sorted(rows, key=lambda row: int(row[column]))]
        assert predicted == [case.gold[index] for index in case.order]


def test_every_chart_is_drawn_whole(visit, section):
    charts = [chart for each in section.values() for x in each.figures for chart in x.charts]
    assert len(visit["desk"]["charts"]) == len(charts)
    for chart in visit["desk"]["charts"]:
        assert chart["width"] > 400
        assert chart["points"]
        assert chart["clipped"] == []


def test_no_table_scrolls_on_a_desk_and_only_tables_do_on_a_phone(visit):
    assert (visit["desk"]["overflow"], visit["desk"]["scrolled"]) == (0, 0)
    assert visit["phone"]["overflow"] == 0
