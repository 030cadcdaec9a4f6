import pytest


@pytest.fixture
def tables_of():
    """Each table's grid as texts. A merged cell is in every place that it covers."""

    def tables(document):
        return [
            [[cell and cell.words(document.text) for cell in row] for row in table.grid]
            for table in document.structure.tables
        ]

    return tables


@pytest.fixture
def pairs_of():
    def pairs(document):
        text = document.text
        return {text[slice(*p.label)]: text[slice(*p.value)] for p in document.structure.pairs}

    return pairs


@pytest.fixture
def choices_of():
    def choices(document):
        text = document.text
        return [
            (text[slice(*each.question)], text[slice(*each.option)], each.is_ticked)
            for each in document.structure.choices
        ]

    return choices
