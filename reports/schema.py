"""The JSON Schema of result.json. Run this module to print it."""

import json

import msgspec

from scattercheck.reports.result import SCHEMA, Result


def render_schema() -> str:
    schema = msgspec.json.schema(Result)
    # Later formats only add fields, and an old result that is written again keeps its number.
    schema["$defs"]["Result"]["properties"]["schema"]["enum"] = list(range(1, SCHEMA + 1))
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "scattercheck result"}
    return json.dumps(head | schema, indent=2) + "\n"


if __name__ == "__main__":
    print(render_schema(), end="")
