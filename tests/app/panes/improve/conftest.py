import pytest

from deg.project import Project
from deg.project import operations as ops

from ... import invoices
from ...learning import TeachableBackend, review


@pytest.fixture
def learns():
    return True


@pytest.fixture
def author(launch, folder):
    """With three invoices reviewed."""
    with Project.untitled() as project:
        ops.edit_schema(project, invoices.SCHEMA)
    user = launch(TeachableBackend())
    user.services.measuring.debounce.setInterval(0)
    user.services.filling.rescore_timer.setInterval(10**8)
    user.drop(user.view.viewport(), [folder])
    review(user)
    return user
