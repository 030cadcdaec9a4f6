"""Files that ship with the product: examples, icons, trained weights and their corpus."""
