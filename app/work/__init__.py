"""Everything slow: the engine, downloads, files and queries, and the threads that they run on."""
