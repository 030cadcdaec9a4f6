import json
from dataclasses import replace

import pytest

from deg.api import FillOptions
from deg.memory.storage import exemplar_from, to_json
from deg.project import operations as ops

from .conftest import DATE, NUMBER, TEXT


def bill(total="120.00", due="70.00", day="25 March 2025", extra="", top="Harrow Paper Ltd"):
    return (
        f"{top}\n{top.split()[0]} House, Mill Lane\nInvoice date: {day}\nAttention: Jo Marsh\n"
        f"{extra}Total: {total}\nAmount due: {due}\n"
        "Thank you for your custom.\nTerms are thirty days.\n"
    )


def test_a_confirmation_makes_the_same_answer_sure_and_another_doubtful(desk):
    desk.use(total=NUMBER)
    first = desk.add(bill(), total="120.00")
    same = desk.add(bill("9.00", "4.00"), total="9.00")
    other = desk.add(bill("8.00", "3.00"), sure=0.98, total="3.00")
    assert desk.confirm(first).surer == {same}
    assert (desk.pending(same), desk.pending(other)) == (set(), {"total"})


def test_a_value_that_stood_twice_leaves_the_choice_to_the_model(desk):
    desk.use(total=NUMBER)
    first = desk.add(bill("70.00", "70.00"), total="Total: ‹70.00›")
    second = desk.add(bill("9.00", "4.00"), sure=0.95, total="4.00")
    desk.confirm(first)
    assert desk.result(second) == {"total": 4}


def test_checked_documents_that_disagree_send_the_field_to_review(desk):
    desk.use(total=NUMBER)
    first, second, third = (desk.add(bill(f"1{n}.00", f"{n}.50"), total=f"1{n}.00") for n in "123")
    desk.confirm(first)
    desk.correct(second, total="2.50")
    assert desk.result(third) == {"total": 3.5} and desk.pending(third) == {"total"}


def test_a_value_on_a_new_line_is_not_overruled_and_one_review_teaches_that_variant(desk):
    def settled(total, rest):
        return bill(due=f"{total}\nLess deposit: 5.00\nLeft to pay: {rest}")

    desk.use(total=NUMBER)
    first, plain = (desk.add(bill(due=due), total=due) for due in ("70.00", "60.00"))
    second = desk.add(settled("9.00", "4.00"), sure=0.96, total="4.00")
    third = desk.add(settled("8.00", "3.00"), total="8.00")
    desk.confirm(first)
    assert (desk.result(second), desk.pending(second)) == ({"total": 4}, {"total"})
    offered = desk.project.review(third).answers["/total"].alternatives
    assert desk.pending(third) == {"total"} and 3 in [each.value for each in offered]
    desk.correct(second, total="4.00")
    assert [desk.result(each)["total"] for each in (plain, third)] == [60, 3]
    assert not desk.pending(plain)


def test_a_blank_is_filled_neither_from_its_label_nor_from_the_next_column(desk):
    def slip(order, cover):
        return bill(
            extra=f"Cover arranged with: {cover}\nAccount   Your order   Route\n"
            f"A 12      {order:<13}R-4\n"
        )

    desk.use(order=TEXT, cover=TEXT)
    first, second = desk.add(slip("P-77", "Al Ray")), desk.add(slip("", ""))
    desk.correct(first, order="P-77", cover="Al Ray")
    assert desk.result(second) == {"order": None, "cover": None}


def test_a_field_that_had_the_same_text_goes_to_review(desk):
    desk.use(total=NUMBER, paid=NUMBER)
    first = desk.add(bill(), total="120.00", paid="70.00")
    second = desk.add(bill("9.00", "4.00"), sure=0.95, total="9.00", paid="4.00")
    desk.correct(first, total="70.00")
    assert desk.pending(second) == {"paid"}


def test_an_absence_is_remembered_but_hides_no_value_in_a_new_place(desk):
    desk.use(approver=TEXT)
    first = desk.add(bill(), approver="Jo Marsh")
    same = desk.add(bill().replace("Jo Marsh", "Al Bright"), sure=0.9, approver="Al Bright")
    silent = desk.add(bill("1.00"))
    stated = desk.add(bill(extra="Approved by: Kim Lee\n"), sure=0.95, approver="Kim Lee")
    missed = desk.add(bill(extra="Approved by: Bo Ek\n"))
    desk.correct(first, approver=None)
    found = [(desk.result(d)["approver"], desk.pending(d)) for d in (same, silent, stated, missed)]
    assert found == [(None, set()), (None, set()), ("Kim Lee", set()), (None, {"approver"})]


def test_a_blank_that_is_filled_in_the_next_document_is_no_absence(desk):
    desk.use(order=TEXT)
    first = desk.add(bill(extra="Order: none\n"), order="none")
    second = desk.add(bill(extra="Order: rush job\n"), order="rush job")
    desk.correct(first, order=None)
    assert desk.result(second) == {"order": "rush job"}


def test_the_date_order_holds_for_the_layout_and_its_other_dates(desk):
    desk.use(day=DATE, sent=DATE)
    first = desk.add(bill(day="03/04/2025"), day="03/04/2025")
    text = bill(day="05/06/2025", extra="Sent: 07/06/2025\n")
    second = desk.add(text, sure=0.95, day="05/06/2025", sent="07/06/2025")
    sender = desk.add(bill(day="05/06/2025", top="Ohio Office Supply Inc"), day="05/06/2025")
    ops.correct_to_value(desk.project, first, "/day", "2025-04-03")
    desk.project.layouts.update()
    assert desk.result(second) == {"day": "2025-06-05", "sent": "2025-06-07"}
    assert (desk.pending(second), "day" in desk.pending(sender)) == (set(), True)


def test_a_correction_overrules_the_projects_date_order_for_its_layout_only(desk):
    desk.use(day=DATE)
    settings = replace(desk.project.settings, options=FillOptions(date_order="MDY"))
    ops.change_settings(desk.project, settings)
    first, second = (desk.add(bill(day=day), day=day) for day in ("03/04/2025", "05/06/2025"))
    other = desk.add("Shipped 05/06/2025 by air", day="05/06/2025")
    ops.correct_to_value(desk.project, first, "/day", "2025-04-03")
    desk.project.layouts.update()
    assert [desk.result(d)["day"] for d in (second, other)] == ["2025-06-05", "2025-05-06"]


def test_the_decimal_mark_holds_for_the_layout(desk):
    desk.use(total=NUMBER)
    first, second = (desk.add(bill(total, "0"), total=total) for total in ("1.250", "3.725"))
    assert desk.pending(second) == {"total"}
    ops.correct_to_value(desk.project, first, "/total", 1250)
    desk.project.layouts.update()
    assert desk.result(second) == {"total": 3725} and not desk.pending(second)


def test_a_choice_is_read_from_the_text_and_never_from_a_list_of_options(desk):
    desk.use(speed={"enum": ["express", "economy"]}, paid={"type": "boolean"})
    lines = "Service: {}\nPaid: {} Yes {} No\n".format
    first = desk.add(bill(extra=lines("express", "☒", "☐")), speed="economy", paid=True)
    second = desk.add(bill(extra=lines("economy", "☐", "☒")), speed="express", paid=False)
    ops.correct_to_value(desk.project, first, "/speed", "express")
    desk.confirm(first)
    assert desk.result(second) == {"speed": "economy", "paid": False}
    assert desk.pending(second) == {"paid"}


def test_a_choice_that_no_text_names_is_trusted_from_the_second_correction(desk):
    desk.use(account={"enum": ["travel", "stationery"]})
    *checked, last = (desk.add(bill(f"{n}.00"), account="travel") for n in range(3))
    for document, pending in zip(checked, ({"account"}, set()), strict=True):
        ops.correct_to_value(desk.project, document, "/account", "stationery")
        desk.project.layouts.update()
        assert (desk.result(last), desk.pending(last)) == ({"account": "stationery"}, pending)


ITEMS = {"type": "array", "items": {"type": "object", "properties": {"what": TEXT, "net": NUMBER}}}


def order(gap, *rows):
    lines = [("Item", "Qty", "Price", "Amount"), *rows, ("Delivery", "1", "5.00", "5.00")]
    table = "\n".join(gap.join(line) for line in lines)
    return (
        f"Tern Tools\nOrder confirmation\nSold by our Bath branch\n{table}\nThank you, call again\n"
    )


FIRST = ("Claw hammer", "2", "8.00", "16.00"), ("Saw", "3", "7.00", "21.00")
SECOND = (
    ("Tape", "4", "1.50", "6.00"),
    ("Box of 100 nails", "2", "3.10", "6.20"),
    ("Awl", "5", "2.20", "11.00"),
)


def prices(rows):
    return [(row[0], row[2]) for row in rows]


@pytest.mark.parametrize("gap", ["\t", " | ", " "])
def test_one_corrected_cell_teaches_its_column(desk, gap):
    desk.use(items=ITEMS)
    first, second = (desk.add(order(gap, *rows), items=prices(rows)) for rows in (FIRST, SECOND))
    desk.correct(first, items__0__net="16.00")
    assert [row["net"] for row in desk.result(second)["items"]] == [6, 6.2, 11]
    assert "items/1/net" not in desk.pending(second) and "items/1/what" in desk.pending(second)


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_checked_list_adds_the_rows_that_were_missed_and_drops_the_others(desk, gap):
    desk.use(items=ITEMS)
    delivery = ("Delivery", "5.00")
    first = desk.add(order(gap, *FIRST), items=[*prices(FIRST), delivery])
    second = desk.add(order(gap, *SECOND), items=[*prices(SECOND[::2]), delivery])
    ops.remove_row(desk.project, first, "/items/2")
    desk.confirm(first)
    rows = [{"what": what, "net": float(net)} for what, net in prices(SECOND)]
    assert desk.result(second) == {"items": rows} and not desk.pending(second)


def test_an_empty_cell_is_absent_once_that_was_checked_in_its_column(desk):
    def statement(*rows):
        table = "\n".join(map("\t".join, [("Details", "Out", "In", "Balance"), *rows]))
        return f"Fenwick Bank\nYour monthly statement\nKeep it safe\n{table}\nEnd of the page\n"

    desk.use(items=ITEMS)
    text = statement(("Gas", "30.00", "", "70.00"), ("Wages", "", "900.00", "970.00"))
    first = desk.add(text, items=[("Gas", "30.00"), ("Wages", "900.00")])
    text = statement(("Refund", "", "4.00", "974.00"), ("Rent", "500.00", "", "474.00"))
    second = desk.add(text, sure=0.95, items=[("Refund", "974.00"), ("Rent", "500.00")])
    desk.correct(first, items__0__net="30.00")
    assert [row["net"] for row in desk.result(second)["items"]] == [974, 500]
    desk.correct(first, items__1__net=None)
    assert [row["net"] for row in desk.result(second)["items"]] == [None, 500]


def test_records_of_several_lines_are_read_by_their_labels(desk):
    def guests(*records):
        return "Gala dinner\nGuest list for the hall\n" + "\n".join(records) + "End of the list\n"

    record = "Name: {}\nDiet: {}\nPaid: {}\n".format
    desk.use(items=ITEMS)
    text = guests(record("Ida Berg", "vegan", "40.00"), record("Bo Ek", "any", "35.00"))
    first = desk.add(text, items=[("vegan", "40.00"), ("any", "35.00")])
    odd = "Host: Al Ray\nDiet: fish\nOwes: 9.00\n"
    text = guests(record("Li Wei Chen", "no nuts", "20.00"), odd)
    second = desk.add(text, items=[("Li Wei Chen", None), ("fish", None)])
    desk.correct(first, items__0__what="Ida Berg", items__0__net="40.00")
    rows = [{"what": "Li Wei Chen", "net": 20}, {"what": "fish", "net": None}]
    assert desk.result(second) == {"items": rows}


def test_columns_are_followed_when_they_move_and_doubted_when_they_go(desk):
    desk.use(items=ITEMS)
    first = desk.add(order("\t", *FIRST), items=prices(FIRST))
    text = order("\t", *SECOND)
    moved = desk.add(text.replace("Price\tAmount", "Amount\tPrice"), items=prices(SECOND))
    gone = desk.add(text.replace("Price", "Tax"), sure=0.95, items=prices(SECOND))
    desk.confirm(first)
    assert [row["net"] for row in desk.result(moved)["items"]] == [6, 6.2, 11]
    assert "items" in desk.pending(gone)


def test_an_exemplar_holds_no_word_and_no_hash_of_a_checked_name(desk):
    desk.use(person=TEXT, total=NUMBER)
    exemplars = []
    for name in ("Jo Marsh", "Al Birch"):
        document = desk.add(bill(extra=f"Copy for {name}\n").replace("Jo Marsh", name))
        desk.correct(document, person=f"Attention: ‹{name}›", total="120.00")
        exemplars.append(desk.project.layouts.memory().exemplars[document])
    stored = json.dumps(to_json(exemplars[0]))
    assert exemplars[0] == exemplars[1] == exemplar_from(json.loads(stored))
    assert not any(word in stored.lower() for word in ("harrow", "marsh", "attention", "120.0"))


def test_another_sender_of_a_template_keeps_its_own_unlabelled_values(desk):
    desk.use(shop=TEXT, total=NUMBER)
    body = "Cashier: Jo\nTotal: 9.00\nCash: 10.00\nChange: 1.00\nGoods sold are not returnable\n"
    first = desk.add(
        f"Welcome\nHarrow Paper\nMill Lane, York\n{body}", shop="Welcome", total="10.00"
    )
    top = "Oak and Ash Garden Centre\nUnit 4 Riverside Trading Estate\nOpen daily until late\n"
    other = desk.add(top + body, sure=0.99, shop="Oak and Ash Garden Centre", total="10.00")
    desk.correct(first, shop="Harrow Paper", total="9.00")
    assert desk.result(other) == {"shop": "Oak and Ash Garden Centre", "total": 9}
