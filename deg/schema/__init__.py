"""JSON Schemas, compiled to plans of what to fill."""

from deg.schema.compiler import compile_schema
from deg.schema.errors import SchemaError
from deg.schema.plan import FillPlan

__all__ = ["FillPlan", "SchemaError", "compile_schema"]
