"""scattercheck replay"""

import json


def test_a_finding_is_present_until_it_is_fixed(shell, faulty):
    identity = faulty.result()["findings"][0]["id"]
    output = shell(f"replay {faulty.report}", 1, TOY_FAULTS="duplicates")
    assert f"present: {identity} on toy 1.0" in output
    assert "expected: float32 [" in output
    assert f"absent: {identity} on toy 2.0" in shell(f"replay {faulty.report} {identity}", TOY_VERSION="2.0")


def test_a_reproducer_runs_in_the_framework_that_it_imports(shell, faulty):
    script = faulty.report / faulty.result()["findings"][0]["reproducer"]
    assert "expected:" in shell(f"replay {script}", 1, TOY_FAULTS="duplicates")
    assert "1 absent" in shell(f"replay {script}")
    assert "libtoy.so is missing" in shell(f"replay {script}", 2, TOY_FAULTS="import")


def test_nothing_in_a_result_is_executed(shell, faulty):
    result, trace = faulty.result(), shell.folder / "trace"
    result["findings"][0]["script"] = result["findings"][0]["call"] = f"open({str(trace)!r}, 'w')"
    (shell.folder / "edited.json").write_text(json.dumps(result))
    shell("replay edited.json", 1, TOY_FAULTS="duplicates")

    program = shell.folder / "python"
    program.write_text(f"#!/bin/sh\ntouch {trace}\n")
    program.chmod(0o755)
    text = json.dumps(result)
    for key in ("id", "target"):
        text = text.replace(f'"{key}": "toy"', f'"{key}": "toy@{program}"')
    (shell.folder / "edited.json").write_text(text)
    assert "--target" in shell("replay edited.json", 2)
    assert not trace.exists()


def test_what_cannot_be_replayed_is_not_called_absent(shell, faulty, call):
    result = faulty.result()
    result["findings"][0]["witness"] = None
    (shell.folder / "edited.json").write_text(json.dumps(result))
    assert "1 not replayed" in shell("replay edited.json", 2)
    identity = result["findings"][0]["id"]
    assert f"The nearest are {identity}" in call(f"replay edited.json {identity[:-1]}", 2)
    assert "need a target of toy" in call("replay edited.json --target torch", 2)
