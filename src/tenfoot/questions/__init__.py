"""What a referee asks. Each question chooses an engine and returns its answer as data."""
