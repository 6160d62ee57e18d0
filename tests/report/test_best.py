from ordo.report.runs import best_run


def test_validation_chooses_the_ordering_whatever_test_says(study):
    runs = [run for run in study.runs if run.dataset == "nips"]
    assert max(runs, key=lambda run: run.scores["test"]["tau"]).key.name != "plain"
    assert best_run(runs, "orderings").key.name == "plain"


def test_an_oracle_is_never_the_best_generation(study):
    oracle, best = study.run("generations.from-example"), best_run(study.runs, "generations")
    assert oracle.scores["valid"]["cider"] > best.scores["valid"]["cider"]
    assert best.key.name == "from-learned"
    assert best_run([oracle], "generations") is None


def test_bleu_chooses_when_validation_is_too_small_for_cider(study):
    runs = [study.run(f"generations.{name}") for name in ("from-original", "from-learned")]
    for run in runs:
        run.scores["valid"]["cider"] = None
    assert best_run(runs, "generations").key.name == "from-learned"
