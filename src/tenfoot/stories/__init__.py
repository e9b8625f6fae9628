"""One run of a rule, told with every die shown."""
