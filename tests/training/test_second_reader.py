from deg.training.second_reader import fit_opinions


def opinions(backed, right):
    rows = [{"second reader best": float(n == backed)} for n in range(2)] + [{}, {}]
    return {"task": "span", "logits": [0.0, 0.0, -2.0, -4.0], "rows": rows, "right": [right]}


def weight(documents):
    return fit_opinions(documents).weights["span"]["second reader best"]


def test_a_second_reader_counts_as_far_as_it_is_right():
    assert weight([[opinions(n % 2, n % 2)] for n in range(40)]) > 1.5
    assert abs(weight([[opinions(n % 2, n // 2 % 2)] for n in range(40)])) < 0.3
