import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import xmlschema
from synthetic_results import MARKUP, finding, result, showcase

from scattercheck.reports.files import ReportError, write_atomic
from scattercheck.reports.output import RENDERINGS, check_writable, edition, withdraw, write_output
from scattercheck.reports.store import read_result

FILES = ["junit.xml", "report.html", "result.json", "summary.md"]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def scripts(folder):
    return {path.name: path.read_text() for path in folder.glob("repro/*.py")}


def test_everything_is_written(tmp_path):
    out = tmp_path / "new/out"
    write_output(result(finding("a")), out)
    assert sorted(path.name for path in out.iterdir()) == sorted([*FILES, "repro"])
    assert scripts(out) == {"a.py": finding("a").script}


def test_every_rendering_comes_back_from_result_json_alone(tmp_path):
    write_output(showcase(), tmp_path)
    before = contents(tmp_path)
    for name in before.keys() - {"result.json"}:
        (tmp_path / name).unlink()
    reformatted = json.dumps(json.loads(before["result.json"]), indent=4)
    (tmp_path / "result.json").write_text(reformatted, "utf-16")
    for _ in range(2):
        write_output(read_result(tmp_path / "result.json"), tmp_path)
        assert contents(tmp_path) == before


def test_stale_reproducers_go_and_a_users_files_stay(tmp_path):
    write_output(result(finding("a"), finding("b"), finding("c")), tmp_path)
    (tmp_path / "result.json").rename(tmp_path / "old.json")
    (tmp_path / "repro/mine.py").write_text(finding("a").script)
    (tmp_path / "repro/c.py").write_text("edited")
    write_output(result(finding("b", script="changed")), tmp_path)
    assert scripts(tmp_path) == {"b.py": "changed", "c.py": "edited", "mine.py": finding("a").script}
    assert (tmp_path / "old.json").exists()


def test_an_edited_reproducer_is_moved_aside(tmp_path):
    write_output(result(finding("a")), tmp_path)
    for edit in ("first", "second"):
        (tmp_path / "repro/a.py").write_text(edit)
        write_output(result(finding("a")), tmp_path)
    assert scripts(tmp_path) == {"a.py": finding("a").script, "a.edited-1.py": "first", "a.edited-2.py": "second"}


def test_a_reproducer_is_not_written_through_a_link(tmp_path):
    (tmp_path / "out/repro").mkdir(parents=True)
    (tmp_path / "out/repro/a.py").symlink_to(tmp_path / "outside.py")
    write_output(result(finding("a")), tmp_path / "out")
    assert not (tmp_path / "outside.py").exists()


def test_versions_that_share_a_reproducer_name_each_get_their_script(tmp_path):
    write_output(result(finding(script="new"), finding(target="torch-old", script="old")), tmp_path)
    written = read_result(tmp_path / "result.json").findings
    assert [(tmp_path / each.reproducer).read_text() for each in written] == ["new", "old"]


@pytest.mark.parametrize("name", [*FILES, "repro"])
def test_a_users_file_is_refused_before_anything_is_written(tmp_path, name):
    (tmp_path / name).write_text('{"schema": 1, "mine": true}')
    before = contents(tmp_path)
    with pytest.raises(ReportError, match=name):
        check_writable(tmp_path)
    with pytest.raises(ReportError, match=name):
        write_output(result(), tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ReportError, match="Cannot write to"):
        check_writable(tmp_path / "file/out")


def test_a_reproducer_outside_the_folder_is_refused(tmp_path):
    with pytest.raises(ReportError, match="reproducer"):
        write_output(result(finding(reproducer="../a.py")), tmp_path / "out")
    assert not contents(tmp_path)


@pytest.mark.parametrize(("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EACCES)])
def test_the_old_file_survives_a_failed_write(tmp_path, monkeypatch, call, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    write_atomic(tmp_path / "file", "old")
    with monkeypatch.context() as patch, pytest.raises(ReportError, match=os.strerror(code)):
        patch.setattr(os, call, fail)
        write_atomic(tmp_path / "file", "new")
    assert contents(tmp_path) == {"file": b"old"}


def test_a_write_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomic(link, b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o600, True)


def test_writers_take_turns(tmp_path, monkeypatch):
    first, second, out = result(finding("a")), result(finding("b")), tmp_path / "out"
    render, later = RENDERINGS["junit.xml"], []

    def interleaved(run):
        if run == first:
            later.append(pool.submit(write_output, second, out))
            with pytest.raises(TimeoutError):
                later[0].result(timeout=1)
        return render(run)

    monkeypatch.setitem(RENDERINGS, "junit.xml", interleaved)
    with ThreadPoolExecutor() as pool:
        write_output(first, out)
    later[0].result()
    write_output(second, tmp_path / "alone")
    assert contents(out) == contents(tmp_path / "alone")


def test_no_earlier_rendering_is_ever_beside_a_new_result(tmp_path, monkeypatch):
    write_output(result(), tmp_path)
    seen = {}
    monkeypatch.setitem(RENDERINGS, "report.html", lambda _: seen.update(contents(tmp_path)) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_output(result(finding()), tmp_path)
    assert all(b"scattercheck failed" in seen[name] for name in RENDERINGS)
    assert "ZeroDivisionError" in (tmp_path / "summary.md").read_text()
    assert read_result(tmp_path / "result.json") == result(finding())


def test_a_notice_is_valid_and_inert(tmp_path):
    withdraw(tmp_path, None, MARKUP)
    xmlschema.validate(tmp_path / "junit.xml", Path(__file__).with_name("junit.xsd"))
    assert not any(b"<img" in text for text in contents(tmp_path).values())


def test_a_report_written_since_is_not_withdrawn(tmp_path):
    write_output(result(), tmp_path)
    stale = edition(tmp_path)
    write_output(result(finding()), tmp_path)
    before = contents(tmp_path)
    withdraw(tmp_path, stale, "It broke.")
    assert contents(tmp_path) == before


def test_jinja_is_imported_only_to_render():
    code = "import sys, scattercheck.reports.output; print('jinja2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
