"""The order of framework versions."""

import re

Release = tuple[int, ...]


def release(version: str) -> Release:
    """The numbers of a release, which its builds share: 2.16.0, 2.16.0+cpu and 2.16.0.dev3 give (2, 16, 0)."""
    numbers = re.match(r"\d{1,9}(\.\d{1,9})*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def version_order(version: str) -> tuple[Release, str]:
    """A sort key, oldest first. Unlike PEP 440, it takes whatever a vendor's build calls itself."""
    return release(version), version
