"""From typed words to one question, with its books loaded and its creatures on the table."""
