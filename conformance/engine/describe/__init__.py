"""Puts faults and behaviours into words."""
