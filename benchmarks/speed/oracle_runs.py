"""`learn` with the oracle: against the relational peers, on more cores and past the limits."""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import trcd_asp as trcd
from benchmarks.speed import workloads
from benchmarks.speed.measuring import COMMAND, Cells, Setting, duration, quickest, run_command, timed

COLUMNS = ("Row", "Work", "Measured")

GIB = 2**30


def static_oracle(setting: Setting) -> Cells:
    if setting.cases is None:
        print("static-oracle is left out, as it needs --cases", file=sys.stderr)
        return ()
    cases = json.loads(setting.cases.read_text(encoding="utf-8"))
    cost = quickest(_learn_cases, cases)
    ours, (right, complete) = setting.scaled(cost.seconds), cost.result
    # A peer that was stopped after a minute counts as a minute.
    peers = {peer: sum(case["peer_cpu_s"][peer] or 60 for case in cases) for peer in cases[0]["peer_cpu_s"]}
    return (
        f'{len(cases)} static oracle cases, `semantics="paper"`, in total',
        f"{duration(ours)} scaled, {right} right, {complete} complete; "
        f"{peers['rpcd'] / ours:.1f} times as fast as RpCD, "
        f"{peers['rcd_light'] / ours:.1f} times RCD-Light, over {peers['rcd'] / ours:.0f} times RCD",
    )


def _learn_cases(cases: list[dict[str, Any]]) -> tuple[int, int]:
    """On how many the skeleton is exact and no arrow wrong, and on how many no compelled arrow is missed."""
    right = complete = 0
    for case in cases:
        model = trcd.load_model(case["model"])
        result = trcd.learn(model, hops=case["hops"], lag=0, semantics="paper")
        arrows = {str(edge.dependency) for edge in result.dependencies if edge.oriented}
        right += trcd.evaluate(result, model).skeleton.f1 == 1 and arrows <= set(case["compelled"])
        complete += arrows >= set(case["compelled"])
    return right, complete


def oracle(semantics: str, setting: Setting) -> Cells:
    models = [trcd.random_model(1 + n % 3, 1 + n % 10, seed=setting.seed + n) for n in range(120)]
    seconds = setting.scaled(quickest(_learn_models, models, semantics).seconds) / len(models)
    return (
        f'One model of section 8.1 with the oracle, `semantics="{semantics}"`, mean of {len(models)}',
        f"{duration(seconds)} scaled",
    )


def _learn_models(models: list[trcd.Model], semantics: str) -> None:
    for model in models:
        trcd.learn(model, hops=3, lag=1, semantics=semantics)


def workers(setting: Setting) -> Cells:
    seconds, outputs = [], set()
    for count in (1, 2):
        folder, started = setting.new_folder(), time.perf_counter()
        options = "--only", "oracle", "--share", 0.06, "--seed", setting.seed, "--workers", count
        run_command("experiment", folder, *options)
        seconds.append(time.perf_counter() - started)
        outputs.add((folder / "oracle_runs.csv").read_bytes())
    (one, two), same = seconds, len(outputs) == 1
    return (
        "The oracle experiment on 900 models, two workers against one, in wall time",
        f"{duration(two)} against {duration(one)}; {one / two:.2f} times as fast, "
        f"{'identical' if same else 'different'} results",
    )


def refusal(setting: Setting) -> Cells:
    file = workloads.model_file(trcd.random_model(5, 5, seed=setting.seed), setting.new_folder())
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (GIB, GIB))
    command = [COMMAND, "learn", str(file), "--hops", "40"]
    seconds, done = timed(partial(subprocess.run, command, capture_output=True, text=True, preexec_fn=cap))
    refused = done.returncode == 3 and "lower hops" in done.stderr and "out of memory" not in done.stderr
    return (
        "`trcd-asp learn --hops 40` under a memory cap of 1 GiB",
        f"{'refused' if refused else f'exit code {done.returncode}'} after {duration(seconds)}",
    )


ROWS: dict[str, Callable[[Setting], Cells]] = {
    "static-oracle": static_oracle,
    "oracle-paper": partial(oracle, "paper"),
    "oracle-sound": partial(oracle, "sound"),
    "workers": workers,
    "refusal": refusal,
}
