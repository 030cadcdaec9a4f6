"""What the readers of DOC, RTF, OpenDocument and PPTX files are built from."""
