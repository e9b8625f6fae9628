"""What the workers do: ask a question, and set its answer as HTML."""
