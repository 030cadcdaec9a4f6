"""The parts of a PDF page, through PDFium. Callers hold its lock."""
