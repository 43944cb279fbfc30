"""Which checks to run, in what order, and with how much work."""
