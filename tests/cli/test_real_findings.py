"""Faults of the real frameworks, from the command line to their reproducers and the baseline."""

import subprocess

APIS = {
    "mindspore": ("mindspore.ops.scatter", "mindspore.Tensor.masked_scatter"),
    "tensorflow": ("tf.compat.v1.scatter_div",),
}


def violations(result):
    return [finding for finding in result["findings"] if finding["verdict"] == "violation"]


# One test, as each part needs the same first run and xdist would repeat it in every worker.
def test_findings_reproduce_keep_their_ids_and_pass_once_known(plain_shell, target, call):
    options = [f"--target {name}@{target(name).python}" for name in APIS]
    run = " ".join(["run --mode eager", *options, *(f"--api {api}" for apis in APIS.values() for api in apis)])
    plain_shell(f"{run} --out 0", 1)
    first = plain_shell.result("0")
    findings = violations(first)
    assert {finding["api"] for finding in findings} == {api for apis in APIS.values() for api in apis}
    assert any(len(f["witness"]["steps"]) > 1 for f in findings if f["api"] == "mindspore.ops.scatter")

    frameworks = {each["id"]: each["framework"] for each in first["targets"]}
    for finding in findings:
        command = [target(frameworks[finding["target"]]).python, plain_shell.folder / "0" / finding["reproducer"]]
        script = subprocess.run(command, cwd=plain_shell.folder, capture_output=True, text=True, errors="replace")
        assert "expected" in script.stdout, script.stderr
        if finding["kind"] == "crash":
            assert script.returncode < 0, finding["script"]
        else:
            assert (script.returncode, "actual" in script.stdout) == (1, True), finding["script"]

    ids = [{finding["id"] for finding in findings}]
    call("baseline update 0 --baseline known.json")
    assert "No new violations" in plain_shell(f"{run} --baseline known.json")
    assert {finding["id"] for finding in violations(plain_shell.result()) if finding["known"]} == ids[0]

    # The fault that needs earlier calls makes its API the slowest by far to shrink.
    plain_shell(f"{run} --seed 1 --out 1".replace(" --api mindspore.ops.scatter", ""), 1)
    ids = [{name for name in ids[0] if not name.startswith("mindspore.ops.scatter")}]
    ids.append({finding["id"] for finding in violations(plain_shell.result("1"))})
    assert len(set.intersection(*ids)) >= 0.9 * len(set.union(*ids)), ids
