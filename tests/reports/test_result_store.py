import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest
from synthetic_results import check, finding, result, showcase, target

from scattercheck.reports import documents
from scattercheck.reports.files import ReportError
from scattercheck.reports.schema import render_schema
from scattercheck.reports.store import RESULT, encode_result, read_result


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        (tmp_path / "result.json").write_bytes(data)
        return read_result(tmp_path / "result.json")

    return from_bytes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_round_trip_through_a_windows_editor(read, encoding):
    assert read(encode_result(showcase()).decode().replace("\n", "\r\n").encode(encoding)) == showcase()


def test_unknown_fields_are_tolerated(read):
    raw = json.loads(encode_result(showcase()))
    raw["later"] = raw["findings"][0]["later"] = [1]
    assert read(json.dumps(raw).encode()) == showcase()


@pytest.mark.parametrize("text", ["\udc80", "\ud800 \U0001f600", "\\udc80", "\\\udc80dc80", "\udc00\ud800"])
def test_lone_surrogates_come_back(read, text):
    written = result(checks=(check(note=text, classes=(text,), dtypes={text: True}),))
    assert read(encode_result(written)) == written


@pytest.mark.parametrize("schema", [1, 2, 3])
def test_an_earlier_schema_is_read_and_keeps_its_number(tmp_path, schema):
    (tmp_path / "old.json").write_bytes(encode_result(replace(result(), schema=schema)))
    assert documents.read_document(tmp_path / "old.json", replace(RESULT, schema=3)).schema == schema


def test_a_lack_of_memory_is_a_report_error(read, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(documents, "read_limited", exhaust)
    with pytest.raises(ReportError, match="not enough memory to read"):
        read(b"{}")


GOOD = encode_result(result(finding()))
REFUSED = {
    "is empty": b" \n",
    "truncated": GOOD[:-40],
    "not UTF-8": b'{"a": "\xff\xfe\xfa"}',
    "newer than": b'{"schema": %d}' % (RESULT.schema + 1),
    "its schema is 0": encode_result(replace(result(), schema=0)),
    "its schema is true": encode_result(replace(result(), schema=True)),
    'not a scattercheck result: it has no "checks"': b'{"schema": 1, "entries": []}',
    'no "schema"': b"[1]",
    "nested too deeply": b"[" * 200_000,
    "NaN is not": GOOD.replace(b'"seconds": 0.0', b'"seconds": NaN'),
    r"findings\[0\].kind": GOOD.replace(b"wrong-value", b"odd"),
    "'jax' is used but not listed": encode_result(result(checks=(check(target="jax"),), targets=(target(),))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_the_cause(read, cause):
    with pytest.raises(ReportError, match=cause):
        read(REFUSED[cause])


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(RESULT.limit + 1)
    with pytest.raises(ReportError, match="limit of 512 MiB"):
        read_result(tmp_path / "big")


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_what_cannot_be_opened_is_a_report_error(tmp_path, name):
    with pytest.raises(ReportError, match="Cannot read"):
        read_result(tmp_path / name)


@pytest.mark.parametrize(
    "path", ["../a.py", "/a.py", "repro/../../a.py", "repro/..\\a.py", "repro/C:a.py", "summary.md"]
)
def test_a_reproducer_cannot_leave_its_folder(read, path):
    with pytest.raises(ReportError, match=r"repro/NAME\.py"):
        read(encode_result(result(finding(reproducer=path))))


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "docs/result.schema.json"
    assert published.read_text() == render_schema(), "python -m scattercheck.reports.schema > docs/result.schema.json"


def test_the_schema_describes_results():
    validator = jsonschema.Draft202012Validator(json.loads(render_schema()))
    validator.check_schema(validator.schema)
    raw = json.loads(encode_result(showcase()))
    validator.validate(raw)
    assert not validator.is_valid(raw | {"schema": RESULT.schema + 1})
    assert not validator.is_valid(raw | {"checks": [{}]})
