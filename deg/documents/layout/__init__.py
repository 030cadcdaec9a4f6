"""Setting text out as lines: words at places on pages, and the cells of tables."""
