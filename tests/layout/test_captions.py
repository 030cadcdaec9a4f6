import pytest

from deg.layout.text_layout import TextLayout


def captions(text):
    layout = TextLayout(text)
    return {layout[pair.label]: layout[pair.value] for pair in layout.captions}


@pytest.mark.parametrize(
    "text",
    [
        "A-104\nPolicy\nK-550\nPlan",
        "Application\nA-104\nPolicy\nK-550\nPlan",
        "A-104\nPolicy\nK-550\nPlan\nForm: 1",
        "Application\nA-104\nPolicy\nK-550\nPlan\nForm: 1",
        "A-104\nPolicy\nK-550\nPlan\n2025-01-02",
        "A-104\nPolicy\n\nK-550\nPlan",
        "A-104\tK-550\nPolicy\tPlan",
        "A-104     K-550\n______    ______\nPolicy    Plan",
    ],
)
def test_captions(text):
    assert captions(text) == {"Policy": "A-104", "Plan": "K-550"}


def test_the_last_line_may_be_a_caption_or_a_footer():
    found = captions("Application\nA-104\nPolicy\nK-550\nPlan\nThank you")
    assert found == {"Policy": "A-104", "Plan": "K-550", "Thank you": "Plan"}


@pytest.mark.parametrize(
    "text",
    ["Policy\nA-104\nPlan\nK-550", "Policy\tPlan\nA-104\tK-550", "A-104\nPlan:", "Policy", ""],
)
def test_labels_above_their_values_are_no_captions(text):
    assert not captions(text)
