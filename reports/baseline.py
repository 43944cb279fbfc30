"""The baseline: violations that are known and so do not fail a run, and what worked and so must keep working."""

from scattercheck.reports.baseline_file import read_baseline, write_baseline
from scattercheck.reports.baseline_model import RACE_NOT_SHOWN, SCHEMA, Baseline, Entry, Expected
from scattercheck.reports.baseline_update import update_baseline

__all__ = [
    "RACE_NOT_SHOWN",
    "SCHEMA",
    "Baseline",
    "Entry",
    "Expected",
    "read_baseline",
    "update_baseline",
    "write_baseline",
]
