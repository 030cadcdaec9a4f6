import pytest

from deg.layout.glossary import english
from deg.layout.text_layout import TextLayout
from deg.layout.view import INSERTED, view_of
from deg.layout.words import stems


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("Geburtsdatum", "birth date"),
        ("KUNDENNR", "customer number"),
        ("Huurder", "tenant"),
        ("Échéance", "due"),
        ("Echeance", "due"),
        ("Straße", "street"),
        *((word, None) for word in ("total", "date", "codename", "sort", "nominal", "must")),
    ],
)
def test_a_word(word, meaning):
    assert english(word) == meaning


def test_labels_agree_across_languages():
    assert stems("Vertragsnummer") == stems("contract_no")


def test_the_view_glosses_a_label_and_keeps_the_way_back():
    text = "Fecha de nacimiento: 3 de mayo de 1990"
    view = view_of(TextLayout(text))
    assert view.text.strip() == "Fecha de nacimiento (birth date): 3 de mayo de 1990"
    assert "".join(text[at] for at in view.origin if at != INSERTED) == text
