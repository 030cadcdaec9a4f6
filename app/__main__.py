"""`python -m deg_app` is `deg-desk`."""

from .main import main

raise SystemExit(main())
