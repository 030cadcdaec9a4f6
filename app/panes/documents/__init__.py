"""All the project's documents: the list, the review queue and the grid."""
