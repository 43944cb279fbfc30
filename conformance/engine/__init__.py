"""Runs checks. Each folder is a stage, and imports only from the stages before it.

plan, generate, execute, classify, reproduce, triage, describe. search.py, check.py and session.py drive them.
"""
