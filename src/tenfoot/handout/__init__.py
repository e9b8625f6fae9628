"""Books, tables, stat blocks and odds, gathered into a document for players."""
