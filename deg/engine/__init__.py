"""From a request to a response: candidates, evidence, ranking, arrays and rounds."""
