import re
import textwrap

import pytest

from deg.project import operations as ops
from deg.project.values import read_span

from .conftest import DATE, NUMBER, TEXT
from .layouts import BODY, INVOICE, LAYOUTS

TYPES = {"t": TEXT, "n": NUMBER, "d": DATE}


def render(template, values):
    """The text, and each field's span in it."""
    marked = {k: f"‹{v}›" if k[1] == "_" else v for k, v in values.items()}
    if "{body}" in template:
        marked["body"] = textwrap.fill(BODY.format(**marked), 72, break_on_hyphens=False)
    names = re.findall(r"\{(._\w+)\}", template.replace("{body}", BODY))
    text = template.format(**marked)
    found = enumerate(zip(names, re.finditer("‹[^›]*›", text), strict=True))
    spans = {name: (m.start() - 2 * n, m.end() - 2 * n - 2) for n, (name, m) in found}
    return re.sub("[‹›]", "", text), spans


def teach(desk, name):
    template, (first, *others) = LAYOUTS[name]
    text, spans = render(template, first)
    desk.use(**{field: TYPES[field[0]] for field in spans})
    document = desk.add(text)
    for field, span in spans.items():
        ops.correct_to_span(desk.project, document, f"/{field}", span)
    return template, others


def expected(desk, text, spans):
    leaves, options = desk.project.plan.leaves, desk.project.settings.options
    return {x.name: read_span(x, text, spans[x.name], options.conventions).value for x in leaves}


@pytest.mark.parametrize("name", LAYOUTS)
def test_one_checked_document_fills_the_others_of_its_layout(desk, name):
    template, others = teach(desk, name)
    for values in others:
        text, spans = render(template, values)
        document = desk.add(text)
        assert desk.result(document) == expected(desk, text, spans)
        assert not desk.pending(document)


@pytest.mark.parametrize("name", LAYOUTS)
def test_other_layouts_are_left_alone(desk, name):
    teach(desk, name)
    for other, (template, documents) in LAYOUTS.items():
        if other != name:
            document = desk.add(render(template, documents[0])[0])
            assert desk.project.review(document).stored.own is None


@pytest.mark.parametrize(
    "change",
    [
        lambda text: f"COPY\nreceived by post\n{text}\nPage 1 of 1",
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("Paid so far", "Prices are in pounds\nPaid so far"),
        lambda text: text.replace("Sub total", "Carriage       0.00\nSub total"),
        lambda text: text.replace("      ", "\t"),
        lambda text: text.replace("Invoice no:", "INVOICE NO :"),
    ],
)
def test_small_changes_of_layout_do_not_matter(desk, change):
    _, [values, _] = teach(desk, "invoice")
    text, spans = render(change(INVOICE), values)
    assert desk.result(document := desk.add(text)) == expected(desk, text, spans)
    assert not desk.pending(document)


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("Total          {n_total}", "To pay, see over", "n_total"),
        ("Total          {n_total}", "Deposit        99.00", "n_total"),
        ("Total          {n_total}", "Total tax      99.00", "n_total"),
        ("Total          {n_total}", "Total          99.00\nTotal          98.00", "n_total"),
        ("Total          {n_total}", "Total          2% 99.00", "n_total"),
        ("Paid so far", "Less deposit   50.00\nTo pay   1,450.00\nPaid so far", "n_total"),
        ("{d_due}\n", "{d_due}\nExtended to: 9 July 2025\n", "d_due"),
        ("Due date: {d_due}", "Ship date: 9 May 2025", "d_due"),
        ("Your ref: {t_reference}", "Your ref:", "t_reference"),
        ("Your ref: {t_reference}", "Your ref: n/a", "t_reference"),
        ("{t_customer}\n{t_address}\n", "", "t_customer"),
    ],
)
def test_a_field_whose_place_has_shifted_goes_to_review(desk, old, new, field):
    _, [values, _] = teach(desk, "invoice")
    document = desk.add(render(INVOICE.replace(old, new), values)[0], sure=0.95)
    assert field in desk.pending(document) and "t_number" not in desk.pending(document)


def test_a_value_is_found_in_a_long_document(desk):
    def report(pages, total):
        lines = (f"Clause {n} applies to every order." for n in range(pages * 50))
        return "Framework agreement\nBetween the parties\n" + "\n".join(lines) + f"\nCap: {total}\n"

    desk.use(cap=NUMBER)
    first, second = desk.add(report(10, "900.00")), desk.add(report(14, "7,500.00"))
    desk.correct(first, cap="900.00")
    assert desk.result(second) == {"cap": 7500}
    assert len(desk.project.layouts.memory().exemplars[first].signatures) == 400
