"""The default model's scorer: candidates from the reader, reranked by the cross-encoder."""
