"""Small results, built without any framework."""

from scattercheck.reports.baseline import RACE_NOT_SHOWN
from scattercheck.reports.differences import with_differences
from scattercheck.reports.result import (
    SCHEMA,
    Behaviour,
    Check,
    Claim,
    Comparison,
    Description,
    Finding,
    Grid,
    Kind,
    Landing,
    Port,
    Result,
    Standing,
    Support,
    TargetInfo,
    Verdict,
)
from scattercheck.reports.witness import Inputs, Step, StoredArray, Witness

MARKUP = '</script><img src=x onerror="window.injected=1"> | `a` **b** [c](d) <!-- \x00\x1b[31m \udc80 é\nnext'


def target(name="torch", version="2.16.0", **fields):
    return TargetInfo(**{"id": name, "framework": name.split("-")[0], "version": version, "device": "cpu"} | fields)


def check(api="torch.scatter", verdict=Verdict.CONFORMS, **fields):
    defaults = {"target": "torch", "mode": "eager", "cases": 100, "structures": 10, "operation": "scatter"}
    return Check(api=api, verdict=verdict, **defaults | fields)


def witness(seed=0):
    """Of format 1."""
    return Witness(steps=(Step(choices={"rank": 1, "dtype": "int8"}, seed=seed),), trigger={"dtype": ("int8",)})


def stored(*dtypes, values="1", calls=1, **fields):
    """A witness of the current format, for a fault in these dtypes."""
    inputs = Inputs(arrays={"x": StoredArray(dtype="int8", shape=(1, 2), values=values)})
    steps = (Step(choices={"form": "default"}, inputs=inputs),) * calls
    return Witness(**{"steps": steps, "trigger": {"dtype": dtypes} if dtypes else {}, "symptom": "result"} | fields)


def support(*dtypes, form="default", variant="eager", error=""):
    return Support(form=form, variant=variant, dtypes=dtypes, error=error)


def finding(name="a", **fields):
    defaults = {
        "id": name,
        "target": "torch",
        "api": "torch.scatter",
        "mode": "eager",
        "operation": "scatter",
        "verdict": Verdict.VIOLATION,
        "kind": Kind.WRONG_VALUE,
        "summary": f"summary of {name}",
        "reproducer": f"repro/{name}.py",
        "script": f"print({name!r})\n",
        "witness": witness(),
    }
    return Finding(**defaults | fields)


def behaviour(name, api, observed, **fields):
    defaults = {"mode": "eager", "operation": "scatter", "topic": "negative index", "documented": False}
    seen = {"call": f"{api}(x, index)", "smallest": "index=[-1]", "script": f"# {api}\n"}
    return Behaviour(target=name, api=api, observed=observed, **defaults | seen | fields)


def result(*findings, **fields):
    """Unless they are given, the targets and checks are those that the findings need."""
    keys = dict.fromkeys((f.target, f.api, f.mode) for f in findings)
    checks = tuple(check(api, Verdict.VIOLATION, target=name, mode=mode) for name, api, mode in keys) or (check(),)
    used = (*fields.get("checks", checks), *fields.get("behaviours", ()))
    targets = tuple(target(name) for name in dict.fromkeys(record.target for record in used))
    defaults = {"schema": SCHEMA, "complete": True, "seed": 0, "targets": targets, "checks": checks}
    return Result(findings=findings, **defaults | fields)


def grid(name, shape, cells, **fields):
    defaults = {"dtype": "int32", "origin": (0,) * len(shape), "window": shape}
    return Grid(name=name, shape=shape, cells=tuple(map(str, cells)), **defaults | fields)


def detailed(name="wrong", **fields):
    """A finding with every part."""
    expected = Description(text="[1, 0] is 7", grid=grid("result", (2, 2), [5, 0, 7, "3 or 4"]))
    other = Comparison(target="jax", api="jax.put", call="jax.put(x)", outcome=expected, admissible=True)
    defaults = {
        "rule": "Each update is written at its index.",
        "source": "https://example.org/scatter",
        "call": "torch.scatter(x, 0, index, src)",
        "smallest": "x=[[0, 0], [0, 0]]",
        "inputs": (
            grid("x", (9, 300, 300), range(8), origin=(4, 100, 200), window=(2, 2, 2), note="transposed view"),
            grid("index", (0, 2), []),
            grid("src", (), [7]),
        ),
        "expected": expected,
        "actual": Description(text="[1, 0] is 9", grid=grid("result", (2, 2), [5, 0, 9, 4], wrong=(2,))),
        "landings": tuple(Landing(update=f"src[{n}]", value=str(n + 3), position="[1, 1]") for n in range(2)),
        "comparisons": (other,),
        "script": 'import torch\nprint("```")\n',
    }
    return finding(name, **defaults | fields)


def gated():
    """One of everything that only a run with a baseline or a budget has."""
    floats = ("float32", "float64", "float16", "bfloat16")
    lost = tuple(support(*floats, "int8", form=form, error=f"no kernel {MARKUP}") for form in ("tensor", "scalar"))
    checks = (
        check("torch.put", lost=lost, refuses=lost, skipped={"no kernel": 30}, excused={MARKUP: 2}),
        check("torch.take", Verdict.INCONCLUSIVE, operation="take", note="Out of time.", cut_short="The budget ended."),
        check(verdict=Verdict.VIOLATION, skipped={"no kernel": 1200}, fixed=("mended",)),
        check("torch.gather", operation="gather", unreplayed={"stuck": f"Timed out {MARKUP}", "racy": RACE_NOT_SHOWN}),
    )
    seldom = finding("seldom", rare=True, tolerated=True, script_error=f"NameError {MARKUP}")
    notes = (f"No check fits {MARKUP}", *(f"Note {n}." for n in range(2, 6)))
    return result(seldom, checks=checks, notes=notes, baseline=True, complete=False)


def showcase():
    """One of everything."""
    mindspore = {"target": "mindspore", "api": "mindspore.ops.gather", "operation": "gather"}
    checks = (
        check(verdict=Verdict.VIOLATION, dtypes={"int8": True, "bool": False}, classes=("rank: 0", "dtype: int8")),
        check(verdict=Verdict.VIOLATION, mode="compiled"),
        check("torch.take", Verdict.VIOLATION, operation="take", fixed=("gone",)),
        check("torch.put", Verdict.VIOLATION, operation="put"),
        check("torch.gather", operation="gather", classes=("rank: 6",)),
        check("torch.gather", Verdict.UNSUPPORTED, operation="gather", mode="compiled", note=MARKUP, cases=0),
        check("row_mul", Verdict.VIOLATION, recipe=True),
        check(verdict=Verdict.VIOLATION, **mindspore),
        check("jax.put", Verdict.UNRUN, target="jax", cases=0),
    )
    port = Port(
        operation="scatter",
        api="torch.scatter",
        framework="torch",
        call="torch.scatter(x)",
        to_api="jax.put",
        to_framework="jax",
        to_call="jax.put(x)",
        differences=("Negative indices wrap.",),
        false_friends=("jax.lax.scatter takes windows.",),
    )
    claim = {"source": "https://example.org/mapping", "about": "torch 1.8"}
    return with_differences(
        result(
            finding(
                "crash", kind=Kind.CRASH, summary=MARKUP, actual=Description(text=MARKUP), rule=MARKUP, **mindspore
            ),
            finding("compiled", mode="compiled", cause="one"),
            detailed(cause="one"),
            finding("old", api="torch.take", operation="take", known=True, reason="Reported."),
            finding("flaky", api="torch.put", reproduced=0, attempts=5),
            finding("ours", api="row_mul", recipe=True, kind=Kind.REJECTS_VALID),
            checks=checks,
            behaviours=(
                behaviour("torch", "torch.scatter", "raises"),
                behaviour("jax", "jax.put", "wraps"),
                behaviour("torch", "torch.scatter", "last", topic="duplicate winner"),
            ),
            ports=(port,),
            claims=(
                Claim(id="same", statement="They agree.", standing=Standing.HOLDS, cases=500, **claim),
                Claim(
                    id="any",
                    statement="Any index works.",
                    standing=Standing.CONTRADICTED,
                    inputs=detailed().inputs,
                    sides=detailed().comparisons,
                    **claim,
                ),
            ),
            baseline=True,
            complete=False,
            started="2026-01-02T03:04:05.678+00:00",
        )
    )
