"""Teaching the model from the reviewed documents."""
