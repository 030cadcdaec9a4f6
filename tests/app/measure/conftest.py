import pytest

from deg.project import Project
from deg.project import operations as ops

from .. import invoices
from ..learning import Pupil, review


@pytest.fixture
def author(launch, folder):
    """With three invoices reviewed."""
    with Project.untitled() as project:
        ops.edit_schema(project, invoices.SCHEMA)
    user = launch(Pupil())
    user.desk.measurer.rest.setInterval(0)
    user.desk.filler.rest.setInterval(10**8)
    user.drop(user.view.viewport(), [folder])
    review(user)
    return user
