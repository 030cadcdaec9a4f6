"""The shape of plain text: lines, cells, tables, labels and sentences."""
