"""Shows a failure again: in a worker, from a stored witness, or as a script."""
