"""The pytest suite. The tests are in test_conformance.py, one folder up."""
