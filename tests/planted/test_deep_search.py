"""What a check says about its coverage, and what `deep` leaves for the next run."""

import json

import numpy_backend as nb
from planted_runner import contract, run, target

from scattercheck.config import Options
from scattercheck.reports.summary import render_summary

TAKE = target([contract("planted_modes.take", nb.take)])


def test_each_check_reports_the_share_that_it_covered():
    result = run(TAKE, modes=("eager", "graph"))
    eager, graph = result.checks
    assert eager.pairs.met >= 0.99 * eager.pairs.total > 2000
    assert 0 < graph.pairs.met < graph.pairs.total / 2
    assert "Pairs of choices covered" in render_summary(result)


def test_only_deep_has_a_corpus(tmp_path):
    folders = {name: Options(profile=name, out=str(tmp_path)).settings().corpus for name in ("quick", "ci", "deep")}
    assert folders == {"quick": None, "ci": None, "deep": tmp_path / "corpus"}


def test_deep_starts_from_its_corpus_and_outlives_a_damaged_one(tmp_path):
    def deep():
        (check,) = run(TAKE, modes=("graph",), profile="deep", budget=2, corpus=tmp_path).checks
        assert check.cases
        return json.loads(path.read_text())

    path = tmp_path / "planted-planted_modes.take-graph.json"
    path.write_text('[{"dtype": "int8"')
    assert deep()
    # No search would come upon it by chance.
    marked = {"dtype": "uint16", "values": "fine", "large indexed axis": 4871, "large index count": 91}
    path.write_text(json.dumps([{**marked, "a label that is gone": 1, "rank": "high"}]))
    assert any(marked.items() <= choices.items() for choices in deep())
