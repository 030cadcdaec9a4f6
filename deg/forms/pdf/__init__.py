"""PDF forms: fillable ones, flat ones and scans."""

from deg.forms.pdf.reading import add_blank, is_blank, read
from deg.forms.pdf.view import draw_page, field_boxes, page_sizes
from deg.forms.pdf.writing import write

__all__ = ["add_blank", "draw_page", "field_boxes", "is_blank", "page_sizes", "read", "write"]
