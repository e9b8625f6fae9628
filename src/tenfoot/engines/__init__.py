"""Three ways to run one program: a die at a time, exactly, and a million times."""
