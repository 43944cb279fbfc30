"""What to try: Hypothesis strategies and boundary cases."""
