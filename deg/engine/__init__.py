"""From a request to a response: candidates, features, ranking, arrays and rounds."""
