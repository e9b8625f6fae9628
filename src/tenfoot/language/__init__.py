"""Rule files: from their text to one checked, layered and lowered program."""
