import pytest

from deg.project import Project

from .scripted import INVOICE, populate


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "work.deg", create=True) as project:
        yield project


@pytest.fixture
def document(project):
    return populate(project, INVOICE)[0]
