"""What to try: strategies, covering arrays and small spaces."""
