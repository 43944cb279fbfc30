"""What was found: the result document and every rendering of it."""
