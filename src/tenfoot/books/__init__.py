"""What a book holds, for whoever reads it or starts a house rule from it."""
