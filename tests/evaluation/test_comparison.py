from deg.evaluation.cases import Case
from deg.evaluation.comparison import compare
from deg.evaluation.marks import mark


def run(gold, result, name="a"):
    return [mark(Case(name, "text", {}, gold), {"result": result})]


def listed(differences):
    return [(each.pointer, each.before, each.after) for each in differences]


def test_each_change_is_fixed_broken_or_still_wrong():
    gold = {"a": 1, "b": 2, "c": 3, "d": "x"}
    before = run(gold, {"b": 2, "c": 4, "d": "x", "e": 5})
    after = run(gold, {"a": 1, "c": 5, "d": "X", "f": 6})
    found = compare(before, after)
    assert listed(found.fixed) == [("/a", None, 1), ("/e", 5, None)]
    assert listed(found.broken) == [("/b", 2, None), ("/f", None, 6)]
    assert listed(found.still_wrong) == [("/c", 4, 5)]
    assert found.summary == "fixed 2, broke 2"


def test_a_row_that_only_moves_is_no_change():
    gold = {"rows": ["x", "y"]}
    found = compare(run(gold, {"rows": ["junk", "y", "z"]}), run(gold, {"rows": ["y", "x", "z"]}))
    assert (listed(found.fixed), found.broken) == ([("/rows/0", "junk", "x")], ())


def test_a_surplus_row_that_goes_is_a_fix():
    found = compare(run(["x"], ["x", "z", "z"]), run(["x"], ["x", "z"]))
    assert listed(found.fixed) == [("/*", "z", None)]


def test_only_what_both_runs_were_asked_is_compared():
    after = run({"a": 1, "new": 2}, {"a": 1}) + run({"a": 1}, {}, "other")
    found = compare(run({"a": 1}, {"a": 1}), after)
    assert (found.summary, found.after.cases) == ("fixed 0, broke 0", 1)
