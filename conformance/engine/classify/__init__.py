"""Decides what each case comes to: judged, skipped or excused."""
