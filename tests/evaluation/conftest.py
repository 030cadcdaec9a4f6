from ..project.conftest import document, project  # noqa: F401
