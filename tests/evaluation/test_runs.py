import pytest

from deg.documents import read_document
from deg.evaluation.cases import Case
from deg.evaluation.runs import run_cases


class Recorder:
    def run(self, request, pins):
        self.document = request.document
        yield from ()


@pytest.mark.parametrize("inserted", ["", "Stock\n"])
def test_a_files_structure_is_used_only_while_its_text_is_unedited(inserted):
    document = read_document(b"name,qty\nBolts,4\nNuts,9\n", name="stock.csv")
    case, engine = Case("1", inserted + document.text, {"type": "string"}, "Bolts"), Recorder()
    list(run_cases([case], engine, document_of=lambda _: document))
    assert bool(engine.document.structure.tables) == (not inserted)
