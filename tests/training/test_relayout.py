from jsonschema import Draft202012Validator

from deg.training.corpus import read_corpus
from deg.training.synthetic.questionnaires import generate_answer_tables, generate_questionnaires
from deg.training.synthetic.relayout import generate_relayouts


def test_reprints_hold_their_values_and_keep_their_originals_side_of_the_split():
    corpus = read_corpus()
    cases = generate_relayouts(corpus, 80)
    assert cases == generate_relayouts(corpus, 80) != generate_relayouts(corpus, 80, seed=1)
    assert {case.group for case in cases} <= {case.group for case in corpus}
    for case in cases:
        rows = [row for value in case.gold.values() if isinstance(value, list) for row in value]
        cells = [v for row in rows for v in row.values() if not isinstance(v, bool | list | None)]
        values = [str(cell) for cell in cells if not str(cell).islower()]
        assert [value for value in values if '"' not in value and value not in case.context] == []


def test_questionnaires_are_answered_validly_and_leave_some_questions_open():
    corpus = read_corpus()
    cases = generate_questionnaires(corpus, 60) + generate_answer_tables(corpus, 20)
    assert all(Draft202012Validator(case.schema).is_valid(case.gold) for case in cases)
    answers = [value for case in cases for value in case.gold.values()]
    assert 0.1 < answers.count(None) / len(answers) < 0.4
