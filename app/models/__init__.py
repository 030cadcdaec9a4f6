"""The models on this computer, and the choice of one for the project."""
