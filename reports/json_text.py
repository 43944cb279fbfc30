"""JSON text in the form that msgspec reads, which is UTF-8 with no lone surrogates."""

import json
import os
import re
from dataclasses import is_dataclass, replace
from typing import Any

import msgspec

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair are matched only to step over them.
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|u(d[89a-f][0-9a-f]{2}))", re.IGNORECASE)
# Stands for the "\u" of a lone surrogate. It is random, so that no file holds it.
_MASK = f"~{os.urandom(6).hex()}".encode()
_MASKED = re.compile(f"{_MASK.decode()}(....)")


def to_utf8(data: bytes) -> bytes:
    """From UTF-8 or UTF-16, with or without a byte order mark. Raises UnicodeDecodeError."""
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" and data.isascii() else data.decode(encoding).encode()


def mask_surrogates(text: bytes) -> bytes:
    """A framework's message may hold lone surrogates, which are written as escapes that msgspec refuses."""
    pieces, end = [], 0
    while found := _SURROGATE.search(text, end):
        # No escape spans lines, and most lines need no closer look.
        start = max(text.rfind(b"\n", end, found.start()), end)
        stop = text.find(b"\n", found.end()) + 1 or len(text)
        pieces += [text[end:start], _ESCAPE.sub(_masked, text[start:stop])]
        end = stop
    return b"".join([*pieces, text[end:]]) if pieces else text


def _masked(escape: re.Match[bytes]) -> bytes:
    return _MASK + escape[1] if escape[1] else escape[0]


def unmask_surrogates(value: Any) -> Any:
    """Put them back into what was decoded from masked text."""
    # Not a StrEnum, which would come back as a plain string.
    if type(value) is str:
        return _MASKED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, tuple):
        # Encoding a record is far quicker than walking it.
        return tuple(unmask_surrogates(item) if _MASK in msgspec.json.encode(item) else item for item in value)
    if isinstance(value, dict):
        return {unmask_surrogates(key): unmask_surrogates(item) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **unmask_surrogates(vars(value)))
    return value
