"""Code that runs in a target's interpreter. It needs only NumPy, the framework and Python 3.10."""
