"""From ranked candidates to the result: the walk over the plan, arrays, rounds and assembly."""
