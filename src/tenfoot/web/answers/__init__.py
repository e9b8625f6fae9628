"""What the workers do: ask a question, and hand back its documents."""
