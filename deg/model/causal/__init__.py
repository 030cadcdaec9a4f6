"""Any causal language model that transformers loads, read once and branched for each field."""
