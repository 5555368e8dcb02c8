"""Measure `agon game solve` beside lrsnash on random games, and check that they agree.

    python3 bench/solve.py [--size N] [--games N] [--runs N]

It needs Go and lrsnash (Debian's lrslib). Each figure is a whole command on one thread by the
wall clock, start-up included. The two run in turn, several times, and each one's best time counts.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

Matrix = list[list[int]]
Equilibria = set[tuple[Fraction, ...]]


def run(*command: str | Path) -> tuple[float, str]:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=True, env={**os.environ, "GOMAXPROCS": "1"})
    return time.perf_counter() - start, result.stdout


def write_game(folder: Path, row: Matrix, column: Matrix) -> tuple[Path, Path]:
    """Return the game's file for agon, and that for lrsnash."""
    n = len(row)
    nfg, lrs = folder / "game.nfg", folder / "game.lrs"
    cells = " ".join(f"{row[i][j]} {column[i][j]}" for j in range(n) for i in range(n))
    nfg.write_text(f'NFG 1 R "random" {{ "1" "2" }} {{ {n} {n} }}\n{cells}\n')
    lrs.write_text("\n".join([f"{n} {n}", *(" ".join(map(str, line)) for line in row + column), ""]))
    return nfg, lrs


def from_agon(output: str) -> Equilibria:
    result = json.loads(output)
    if skipped := set(result["not_computed"]) - {"degenerate"}:
        sys.exit(f"agon did not compute {', '.join(sorted(skipped))}")
    return {tuple(map(Fraction, e["row"][0] + e["column"][0])) for e in result["equilibria"]}


def from_lrsnash(output: str) -> Equilibria:
    """Each line is a player, a strategy and a payoff. One of player 1 goes with those of player 2 above it."""
    found: Equilibria = set()
    columns: list[tuple[Fraction, ...]] = []
    for words in map(str.split, output.splitlines()):
        if words[:1] == ["2"]:
            columns.append(tuple(map(Fraction, words[1:-1])))
        elif words[:1] == ["1"]:
            found.update(tuple(map(Fraction, words[1:-1])) + column for column in columns)
            columns = []
    return found


def measure(folder: Path, size: int, limit: int, seed: int, runs: int) -> tuple[float, float]:
    """Return the seconds that agon and lrsnash take for one game."""
    draw = random.Random(f"{limit} {seed}")
    row, column = ([[draw.randrange(limit) for _ in range(size)] for _ in range(size)] for _ in range(2))
    nfg, lrs = write_game(folder, row, column)
    results = [(run(folder / "agon", "game", "solve", nfg, "--threads", "1", "--format", "json"), run("lrsnash", lrs)) for _ in range(runs)]
    ours, theirs = (min(times) for times in zip(*results))
    if from_agon(ours[1]) != from_lrsnash(theirs[1]):
        sys.exit(f"agon and lrsnash disagree on\n{nfg.read_text()}")
    return ours[0], theirs[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=14, metavar="N", help="actions a side")
    parser.add_argument("--games", type=int, default=5, metavar="N", help="games for each range of payoffs")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="runs of each program, of which the best counts")
    args = parser.parse_args()
    if min(args.size, args.games, args.runs) < 1:
        parser.error("every number must be at least 1")
    if not shutil.which("lrsnash"):
        sys.exit("lrsnash is missing; install lrslib")
    with tempfile.TemporaryDirectory() as folder:
        try:
            run("go", "build", "-C", Path(__file__).resolve().parent.parent, "-o", Path(folder) / "agon", "./cmd/agon")
            print(f"| {args.size} x {args.size}, {args.games} games | agon, mean s | lrsnash, mean s | speed ratio | lowest ratio |")
            print("| --- | ---: | ---: | ---: | ---: |")
            for limit in (10, 100, 1000, 1_000_000):
                times = [measure(Path(folder), args.size, limit, seed, args.runs) for seed in range(args.games)]
                ours, theirs = (sum(seconds) / args.games for seconds in zip(*times))
                least = min(lrsnash / agon for agon, lrsnash in times)
                figures = f"{ours:.3f} | {theirs:.3f} | {theirs / ours:.2f} | {least:.2f}"
                print(f"| payoffs below {limit:,} | {figures} |", flush=True)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr}")


if __name__ == "__main__":
    main()
