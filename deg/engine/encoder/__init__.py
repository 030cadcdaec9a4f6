"""The default model's scorer: candidates from the reader, checked by the verifier."""
