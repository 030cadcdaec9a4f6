"""What the readers of Word and Excel files need to know of Office Open XML."""
