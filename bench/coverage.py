"""Count how often agon's 95% intervals hold the true value, and exit with 1 if any holds it in under 90% of seeds.

    python3 bench/coverage.py [WORD...] [--seeds N] [--agon PATH]

It needs Go. With words, it runs only the cases whose command has them all. The figures do not depend on the computer.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

LEAST_HELD = 0.9
# A long run takes a seed that no short one has.
LONG_RUN_SEED = 10**9


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


Estimates = dict[str, Estimate]


def standings(report: Any) -> Estimates:
    return {s["agent"]: Estimate(s["mean"], *s["ci95"]) for s in report["standings"]}


def matches(report: Any) -> Estimates:
    pairs = {f"{p['agent']} against {p['opponent']}": Estimate(p["mean"], *p["ci95"]) for p in report["head_to_head"]}
    return standings(report) | pairs


def shares(report: Any) -> Estimates:
    """Leaves out the shares that have all but died out, which print as 0."""
    return {s["agent"]: Estimate(s["end"], *s["ci95"]) for s in report["shares"] if s["ci95"][1] > 1e-4}


def fixations(report: Any) -> Estimates:
    found = {s["agent"]: Estimate(s["fixation"]["probability"], *s["fixation"]["ci95"]) for s in report["shares"]}
    return found | {f"{x['mutant']} into {x['resident']}": Estimate(x["fixation"], *x["ci95"]) for x in report["invasions"]}


def teams(report: Any) -> Estimates:
    effects = {f"effect of {s['agent']}": Estimate(s["effect"], *s["effect_ci95"]) for s in report["standings"] if s.get("effect_ci95")}
    return standings(report) | effects


def cooperation(report: Any) -> Estimates:
    return {"mean_cooperation": Estimate(report["mean_cooperation"], *report["ci95"])}


def invasion(report: Any) -> Estimates:
    return {"fixation_probability": Estimate(report["fixation_probability"], *report["ci95"])}


@dataclass
class Case:
    command: str
    estimates: Callable[[Any], Estimates]
    # With these flags the command runs long enough to stand for the truth. Without, `repeated expect` gives it.
    long_run: str = ""


FIVE = "ipd tit-for-tat grudger win-stay-lose-shift cooperator defector"
SAMPLED = "--game ipd --agents gradual,soft-majority --rounds 30 --noise 0.02 --size 20 --steps 30"
CASES = (
    Case(f"repeated tournament {FIVE} --noise 0.05", matches),
    Case(f"repeated tournament {FIVE} --noise 0.001", matches),
    Case(f"repeated tournament {FIVE} --noise 0.0001", matches),
    Case("repeated tournament ipd tit-for-tat --noise 0.001", matches),
    Case("repeated tournament ipd gradual soft-majority tit-for-tat --noise 0.001", matches, "--repeats 50000"),
    Case("repeated tournament ipd gradual soft-majority --noise 0.02", standings, "--repeats 50000"),
    Case("repeated tournament ipd tit-for-tat soft-majority --noise 0.05", matches, "--repeats 100000"),
    Case("repeated tournament bos fictitious-play exponential-weights reluctant --noise 0.05", matches, "--repeats 20000"),
    Case("repeated evolve ipd gradual soft-majority --noise 0.02 --process moran", fixations, "--repeats 100000"),
    Case("repeated evolve ipd cooperator defector tit-for-tat --process moran --size 200 --generations 20", fixations, "--runs 40000"),
    Case("repeated evolve ipd --noise 0.05", shares, "--repeats 5000"),
    Case("gather tournament hunter handshake random waiter --teams mixed --n 3 --l 8 --w 8 --games 200", teams, "--games 200000"),
    Case("gather tournament champion hunter random --n 3 --l 8 --w 8 --games 200", teams, "--games 50000"),
    Case("spatial run --size 20 --b 1.3 --p 0.5 --self=false --burn-in 100 --repeats 10", cooperation, "--repeats 8000"),
    Case("spatial run --size 200 --b 1.85 --burn-in 100 --repeats 5", cooperation, "--repeats 2000"),
    Case(f"spatial run {SAMPLED} --rule fermi --temperature 0.5 --repeats 100", cooperation, "--samples 200000 --repeats 6000"),
    Case("spatial fixation --graph scale-free:nodes=30,degree=4 --game donation --b 8 --selection 0.02", invasion, "--trials 3000000"),
)


@dataclass
class Agon:
    path: Path

    def run(self, command: str) -> Any:
        done = subprocess.run([str(self.path), *command.split(), "--format", "json"], capture_output=True, text=True, check=True)
        return json.loads(done.stdout)

    def truth(self, case: Case) -> dict[str, float]:
        if case.long_run:
            report = self.run(f"{case.command} {case.long_run} --seed {LONG_RUN_SEED}")
            return {name: estimate.value for name, estimate in case.estimates(report).items()}
        report = self.run(case.command)
        agents = [s["agent"] for s in report["standings"]]
        truth = {}
        for agent in agents:
            for opponent in agents:
                expected = self.run(f"repeated expect {report['game']} {agent} {opponent} --noise {report['noise']}")
                truth[f"{agent} against {opponent}"] = expected["means"][0]
            truth[agent] = statistics.fmean(truth[f"{agent} against {opponent}"] for opponent in agents)
        return truth


def report_coverage(agon: Agon, case: Case, seeds: int) -> bool:
    """Prints a case's row, and returns whether every figure was held often enough."""
    truth = agon.truth(case)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(lambda seed: case.estimates(agon.run(f"{case.command} --seed {seed} --threads 1")), range(1, seeds + 1)))
    held, widths = [], []
    for name, value in truth.items():
        intervals = [run[name] for run in runs if name in run]
        # The margin forgives the rounding of a value that is exact.
        held.append(sum(e.low - 1e-9 <= value <= e.high + 1e-9 for e in intervals) / seeds)
        widths += [e.high - e.low for e in intervals]
    cells = [f"`{case.command}`", len(truth), f"{statistics.fmean(held):.0%}", f"{min(held):.0%}", f"{statistics.fmean(widths):.3g}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return min(held) >= LEAST_HELD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--seeds", type=int, default=200, metavar="N")
    parser.add_argument("--agon", type=Path, metavar="PATH", help="a binary to test (default: build this one)")
    args = parser.parse_args()
    cases = [case for case in CASES if set(args.words) <= set(case.command.split())]
    if not cases or args.seeds < 1:
        parser.error("that leaves nothing to run")
    with tempfile.TemporaryDirectory() as folder:
        agon = Agon(args.agon or Path(folder) / "agon")
        try:
            if not args.agon:
                subprocess.run(["go", "build", "-C", Path(__file__).resolve().parent.parent, "-o", agon.path, "./cmd/agon"], check=True)
            print("| Command | Figures | Held on average | Held least | Mean width |\n| --- | --- | --- | --- | --- |")
            passed = [report_coverage(agon, case, args.seeds) for case in cases]
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr or ''}")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
