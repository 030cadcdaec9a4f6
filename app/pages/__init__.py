"""The page view: the real pages of a PDF or an image, with the text view's highlights."""
