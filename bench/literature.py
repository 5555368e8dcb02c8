"""Run the models of docs/researchers/literature.md, check each result, and print that page's table.

    python3 bench/literature.py [--agon PROGRAM] [--threads N] [AUTHOR...]

It builds agon with Go unless given one. It exits with 1 if a result is out of its range.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

Result = dict[str, Any]


@dataclass
class Expected:
    words: str
    show: Callable[[Result], str]
    holds: Callable[[Result], bool]


def share(result: Result) -> str:
    return "{:.4f} ({:.4f} to {:.4f})".format(result["mean_cooperation"], *result["ci95"])


def near(value: float, tolerance: float) -> Expected:
    return Expected(f"{value} ± {tolerance}", share, lambda r: bool(abs(r["mean_cooperation"] - value) <= tolerance))


def median_above(value: float) -> Expected:
    def median(result: Result) -> float:
        return float(statistics.median(run["mean_cooperation"] for run in result["runs"]))

    return Expected(f"median above {value}", lambda r: f"median {median(r):.4f}; mean {share(r)}", lambda r: median(r) > value)


def takeover(words: str, cooperators: Callable[[Result], int]) -> Expected:
    """Every run ends with this many cooperators."""

    def holds(result: Result) -> bool:
        return all(run["cooperators"] == cooperators(result) for run in result["runs"])

    def show(result: Result) -> str:
        return f"{words} by step {max(run['absorbed_at'] for run in result['runs'])}" if holds(result) else share(result)

    return Expected(words, show, holds)


def fixation(value: float, tolerance: float) -> Expected:
    return Expected(
        f"{value} ± {tolerance}",
        lambda r: "{:.3f} ({:.3f} to {:.3f})".format(r["relative_fixation"], *r["relative_ci95"]),
        lambda r: bool(abs(r["relative_fixation"] - value) <= tolerance),
    )


ALL_DEFECT = takeover("all defect", lambda _: 0)
ALL_COOPERATE = takeover("all cooperate", lambda r: int(r["cells"]))
SURVIVES = Expected("survives", share, lambda r: all(run["cooperators"] > 0 for run in r["runs"]))


@dataclass
class Paper:
    authors: str
    command: str
    # Each case has its own flags, what was published, and what is expected.
    cases: list[tuple[str, str, Expected]]


SQUARE = "--neighbors von-neumann --update async --p 0.5"

PAPERS = [
    Paper(
        "Nowak and May 1992",
        "run --steps 1300 --burn-in 300 --repeats 10",
        [
            ("--size 400 --b 1.9 --edges fixed", "0.318", near(0.318, 0.001)),
            ("--size 400 --b 1.9", "", near(0.3157, 0.001)),
            ("--size 200 --b 1.62 --self=false", "0.299", near(0.299, 0.003)),
            ("--size 200 --b 1.8 --neighbors von-neumann", "0.374", near(0.373, 0.003)),
        ],
    ),
    Paper(
        "Huberman and Glance 1993",
        "run --init kaleidoscope --edges fixed --steps 300 --repeats 10",
        [("--update async", "all defect", ALL_DEFECT)],
    ),
    Paper(
        "Szabó and Tőke 1998",
        f"run --size 256 {SQUARE} --rule fermi --temperature 0.1 --steps 8000 --burn-in 5000 --repeats 3",
        [
            ("--b 1.4", "", near(0.521, 0.005)),
            ("--b 1.84", "survives below b = 1.847", near(0.05, 0.02)),
            ("--b 1.86", "dies out above it", ALL_DEFECT),
        ],
    ),
    Paper(
        "Szabó, Vukov and Szolnoki 2005",
        f"run --size 256 {SQUARE} --self=false --rule fermi --steps 10000 --burn-in 7000 --repeats 3",
        [
            ("--temperature 0.1 --b 1.03", "", SURVIVES),
            ("--temperature 0.1 --b 1.04", "", ALL_DEFECT),
            ("--temperature 0.32 --b 1.07", "survives longest at a middling temperature", SURVIVES),
            ("--temperature 0.32 --b 1.08 --steps 20000", "", ALL_DEFECT),
            ("--temperature 1 --b 1.03", "", SURVIVES),
            ("--temperature 1 --b 1.06", "", ALL_DEFECT),
        ],
    ),
    Paper(
        "Hauert and Doebeli 2004",
        f"run --size 256 {SQUARE} --self=false --game snowdrift --rule proportional --steps 3000 --burn-in 2000 --repeats 3",
        [
            ("--r 0.2", "above the well-mixed 1 - r for small r", near(0.96, 0.02)),
            ("--r 0.3", "below 1 - r", near(0.59, 0.02)),
            ("--r 0.5", "below 1 - r", near(0.34, 0.02)),
            ("--r 0.6", "below 1 - r", near(0.18, 0.02)),
        ],
    ),
    Paper(
        "Szolnoki, Perc and Szabó 2009",
        f"run --size 200 {SQUARE} --game public-goods --rule fermi --temperature 0.5 --steps 10000 --burn-in 8000 --repeats 3",
        [
            ("--r 3.7", "dies out below r = 3.74", ALL_DEFECT),
            ("--r 3.8", "both survive", near(0.29, 0.02)),
            ("--r 4.5", "both survive", near(0.748, 0.01)),
            ("--r 5.55 --steps 30000", "takes over above r = 5.49", ALL_COOPERATE),
        ],
    ),
    Paper(
        "Ohtsuki and others 2006",
        "fixation --size 10 --neighbors von-neumann --game donation --rule death-birth --selection 0.01 --trials 400000",
        [
            ("--b 2", "opposed when b/c < k", fixation(0.31, 0.06)),
            ("--b 4.26", "", fixation(0.99, 0.06)),
            ("--b 6", "favoured when b/c > k", fixation(1.89, 0.06)),
        ],
    ),
    Paper(
        "Santos and Pacheco 2005",
        "run --b 1.2 --p 0.5 --self=false --rule proportional --steps 11000 --burn-in 10000 --repeats 5",
        [
            ("--graph scale-free:nodes=10000,degree=4 --repeats 40", "cooperation dominates", median_above(0.99)),
            ("--graph ring:nodes=10000,degree=4", "", ALL_DEFECT),
        ],
    ),
]


def reproduce(agon: str, threads: int, paper: Paper) -> bool:
    """Print a paper's rows, and return whether every case is as expected."""
    line = f"spatial {paper.command} --seed 1"
    label = paper.authors
    good = True
    for flags, published, expected in paper.cases:
        command = [agon, *line.split(), *flags.split(), "--threads", str(threads), "--format", "json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        result = json.loads(done.stdout)
        verdict = "" if expected.holds(result) else " **(check failed)**"
        good = good and not verdict
        print(f"| {label} | `{flags}` | {published} | {expected.words} | {expected.show(result)}{verdict} |", flush=True)
        label = ""
    return good


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--agon", help="the program to run")
    parser.add_argument("--threads", type=int, default=0, help="threads to use (default: one for each CPU)")
    parser.add_argument("authors", nargs="*", metavar="AUTHOR", help="run only these papers, as in Hauert or 1998")
    args = parser.parse_args()
    papers = [s for s in PAPERS if not args.authors or any(a.casefold() in s.authors.casefold() for a in args.authors)]
    if not papers:
        parser.error("no paper is by " + " or ".join(args.authors))
    with tempfile.TemporaryDirectory() as folder:
        agon = args.agon or str(Path(folder) / "agon")
        if not args.agon:
            subprocess.run(["go", "build", "-o", agon, "./cmd/agon"], cwd=ROOT, check=True)
        print("| Paper | Add | Published | Check | agon |\n| --- | --- | --- | --- | --- |")
        verdicts = [reproduce(agon, args.threads, paper) for paper in papers]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
