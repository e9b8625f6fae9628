"""The odds of dice, a table or a rule: choosing an engine, and showing what it found."""
