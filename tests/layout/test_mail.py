import pytest

from deg.layout.mail import quoted_history, sender_of, without

TOP = 'From: "Lee, Ann" <ann@example.com>\nTo: bob@example.com\nSubject: Re: Order\n\n'


@pytest.mark.parametrize(
    "history",
    [
        "On Mon, 9 Mar 2026 at 10:02, Bob wrote:\n> Make it 40\n> please\n",
        "On Mon, 9 Mar 2026 at 10:02, Bob Ray\n<bob@example.com> wrote:\n\nMake it 40\n",
        "Am 09.03.2026 um 10:02 schrieb Bob:\n> Make it 40\n",
        "-----Original Message-----\nMake it 40\n",
        "From: Bob\nSent: 9 March 2026\nTo: Ann\n\nMake it 40\n",
    ],
)
def test_the_history_is_blanked(history):
    text = f"{TOP}Make it 25.\n\n{history}"
    assert without(text, quoted_history(text)) == f"{TOP}Make it 25."


def test_an_answer_below_the_quotation_keeps_its_offsets():
    text = f"{TOP}> Make it 40\nNo, 25."
    assert without(text, quoted_history(text)) == f"{TOP}{' ' * 12}\nNo, 25."


@pytest.mark.parametrize(
    "text",
    [f"{TOP}---- Forwarded message ----\nMake it 40", "Notes\n> a quotation\nand more", TOP],
)
def test_other_texts_have_no_history(text):
    assert quoted_history(text) == []


def test_the_sender():
    sender = sender_of(TOP)
    assert (TOP[slice(*sender.name)], TOP[slice(*sender.address)]) == (
        "Lee, Ann",
        "ann@example.com",
    )
    assert sender_of("From: Leeds\nTo: York\n") is None
