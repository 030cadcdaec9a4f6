"""Blank forms, read as schemas and written back filled. This loads neither torch nor Qt."""

from deg.forms.form import FilledForm, Form, FormError, FormKind, Remark
from deg.forms.keywords import (
    CONSTANT,
    FORMAT,
    LINK,
    LOCALE,
    OFF,
    holds_many_records,
    schema_to_fill,
)
from deg.forms.kinds import is_blank_form, read_form, write_form

__all__ = [
    "CONSTANT",
    "FORMAT",
    "LINK",
    "LOCALE",
    "OFF",
    "FilledForm",
    "Form",
    "FormError",
    "FormKind",
    "Remark",
    "holds_many_records",
    "is_blank_form",
    "read_form",
    "schema_to_fill",
    "write_form",
]
