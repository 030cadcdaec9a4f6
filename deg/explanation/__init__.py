"""Why a fill answered as it did. `explainer.Explainer` gives the facts that `facts` defines."""
