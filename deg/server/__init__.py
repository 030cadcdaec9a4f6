"""The fill over HTTP. Its modules need the `serve` extra."""
