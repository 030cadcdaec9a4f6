"""Everything slow: the engine, downloads, and the one thread that they run on."""
