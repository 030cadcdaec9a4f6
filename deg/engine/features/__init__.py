"""The measurements that the ranker weighs. `catalogue` lists them all."""
