"""PDFs and images: words at places on pages, set out as lines of text."""
