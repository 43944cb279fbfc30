"""The mistakes that people and git make in a document of entries, each traced to its entry's id."""

import json
import re
from collections import Counter
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

_ID = re.compile(rb'"id"\s*:\s*"([^"\n]{1,300})"')
# The last line before an entry's first field.
_BEFORE_ENTRY = re.compile(rb"(\n\s*(\{|\},?)|\[)\s*\Z")
_ENTRY_PATH = re.compile(r"`\$\.(\w+)\[(\d+)\]")


def decode_strictly(text: bytes, kind: type[T]) -> T:
    """Decode a JSON object. An unknown or repeated key is a ValueError, as is a wrong type."""
    raw = _parse(text)
    try:
        _reject_unknown_keys(raw, msgspec.inspect.type_info(kind), "$")
        return msgspec.convert(raw, kind)
    except (ValueError, msgspec.ValidationError) as error:
        path = _ENTRY_PATH.search(str(error))
        match path and raw[path[1]][int(path[2])]:
            case {"id": str(name)}:
                raise ValueError(f"{error} (in entry {name:.300})") from error
        raise


def entry_near(text: bytes, offset: int) -> str:
    """The id of the entry that holds this byte, or else of one beside it, in text that does not parse."""
    before = [match[1] for match in _ID.finditer(text, 0, offset)][-1:]
    after = [match[1]] if (match := _ID.search(text, offset)) else []
    ids = after + before if _BEFORE_ENTRY.search(text[max(offset - 200, 0) : offset]) else before + after
    return ids[0].decode() if ids else ""


def _parse(text: bytes) -> Any:
    repeated: list[str] = []

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            repeated.append(f'the key "{key}" appears twice')
        # Objects end from the inside out, so the next one that has an id is the entry.
        if repeated and "id" in record:
            raise ValueError(f"{repeated[0]} in entry {record['id']}")
        return record

    raw = json.loads(text, object_pairs_hook=unique)
    if repeated:
        raise ValueError(repeated[0])
    return raw


def _reject_unknown_keys(raw: object, info: msgspec.inspect.Type, where: str) -> None:
    """msgspec can forbid unknown keys in its own structs, but not in dataclasses."""
    match raw, info:
        case dict(record), msgspec.inspect.DataclassType(fields=fields):
            types = {field.name: field.type for field in fields}
            for key, value in record.items():
                if key not in types:
                    hint = "".join(f'; the nearest is "{name}"' for name in get_close_matches(key, types, n=1))
                    raise ValueError(f'unknown key "{key}" at `{where}`{hint}')
                if isinstance(value, dict | list):
                    _reject_unknown_keys(value, types[key], f"{where}.{key}")
        case list(items), msgspec.inspect.VarTupleType(item_type=item_type):
            for position, item in enumerate(items):
                _reject_unknown_keys(item, item_type, f"{where}[{position}]")
        case _, msgspec.inspect.UnionType(types=options):
            for option in options:
                _reject_unknown_keys(raw, option, where)
