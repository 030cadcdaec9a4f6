"""The scorer for a causal language model, which takes the place of the default encoder."""
