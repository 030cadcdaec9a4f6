"""The pages of a PDF or an image, with the same highlights as the text view."""
