"""What Word and Excel forms share."""
