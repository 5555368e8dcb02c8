"""Measure what storing and sharing an experiment cost.

    python3 bench/experiments.py [--runs N] [PART...]

It needs Go and a Unix, and two idle cores for the workers part. Each figure is a whole command by
the wall clock, start-up included. The commands run in turn, several times, and each one's best time counts.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from ratios import BENCH, Run, Runner, run

JOBS = 1000
JOB_SECONDS = 0.01


class SweepRunner(Runner):
    @cached_property
    def lattice(self) -> dict[str, object]:
        """Settings under which a job takes about JOB_SECONDS on this machine."""
        settings: dict[str, object] = {"size": 200, "b": 1.85, "steps": 20_000}
        seconds = min(self.one_shot(settings, 10).seconds for _ in range(3)) / 10
        return {**settings, "steps": round(20_000 * JOB_SECONDS / seconds)}

    def one_shot(self, settings: dict[str, object], repeats: int) -> Run:
        return self.agon(f"spatial run --repeats {repeats} --threads 1 " + " ".join(f"--{k} {v}" for k, v in settings.items()))

    def fresh(self, family: str, settings: dict[str, object], repeats: int, sweep: str = "", form: str = "json") -> list[str | Path]:
        """Write an experiment with no database yet, and return the command that runs it."""
        for old in self.folder.glob("bench.db*"):
            old.unlink()
        listed = ", ".join(f"{k}: {v}" for k, v in settings.items())
        file = self.folder / "bench.yaml"
        file.write_text(f"family: {family}\nseed: 1\nrepeats: {repeats}\nsettings: {{{listed}}}\n{sweep}")
        return [self.folder / "agon", "run", file, "--format", form]

    def shared(self, command: list[str | Path], workers: int) -> Run:
        """Run with one-thread workers on loopback. The peak and CPU time are the coordinator's."""
        with tempfile.TemporaryFile("w+") as stdout:
            start = time.perf_counter()
            coordinator = subprocess.Popen([*command, "--listen", "127.0.0.1:0"], stdout=stdout, stderr=subprocess.PIPE, text=True)
            assert coordinator.stderr is not None
            log = ""
            started: list[subprocess.Popen[str]] = []
            for line in coordinator.stderr:
                log += line
                if line.split()[:2] == ["agon", "worker"]:
                    join = [command[0], *line.split()[1:], "--threads", "1", "--wait", "10s"]
                    started = [subprocess.Popen(join, stderr=subprocess.DEVNULL, text=True) for _ in range(workers)]
            _, status, usage = os.wait4(coordinator.pid, 0)
            seconds = time.perf_counter() - start
            coordinator.returncode = os.waitstatus_to_exitcode(status)
            if code := max(abs(process.wait()) for process in [coordinator, *started]):
                raise subprocess.CalledProcessError(code, command, "", log)
            stdout.seek(0)
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Run(seconds, peak, stdout.read(), usage.ru_utime + usage.ru_stime)


def same_rate(outputs: set[str], play: Callable[[], Run]) -> Callable[[], float]:
    """Return the jobs a second of one command, which must print what the others did."""

    def rate() -> float:
        result = play()
        outputs.add(result.stdout)
        if len(outputs) > 1:
            sys.exit("the results differ")
        return JOBS / result.seconds

    return rate


def storing(runner: SweepRunner) -> None:
    outputs: set[str] = set()
    unstored = same_rate(outputs, lambda: runner.one_shot(runner.lattice, JOBS))
    runner.compare("jobs a second", ("`spatial run`, which stores nothing", unstored), [
        ("`agon run`", same_rate(outputs, lambda: run(*runner.fresh("spatial", runner.lattice, JOBS), "--threads", "1"))),
    ])


def workers(runner: SweepRunner) -> None:
    outputs: set[str] = set()

    def team(count: int) -> Callable[[], float]:
        return same_rate(outputs, lambda: runner.shared(runner.fresh("spatial", runner.lattice, JOBS), count))

    runner.compare("jobs a second", ("one worker of one thread", team(1)), [
        ("two such workers", team(2)),
        ("one thread and no workers", same_rate(outputs, lambda: run(*runner.fresh("spatial", runner.lattice, JOBS), "--threads", "1"))),
    ])


def million(runner: SweepRunner) -> None:
    def matches(jobs: int) -> list[str | Path]:
        return runner.fresh("repeated", {"game": "bos", "agents": "[reluctant, punitive]", "noise": 0.05}, jobs // 4)

    def lattices(jobs: int) -> list[str | Path]:
        # JSON lists every run, and would swell this script, whose memory counts in the peak of each later child.
        return runner.fresh("spatial", {"size": 8, "steps": 2}, jobs // 1000, "sweep: {b: {from: 1.001, to: 2, step: 0.001}}", "csv")

    cases: list[tuple[str, Callable[[int], Run]]] = [
        ("matches", lambda jobs: run(*matches(jobs))),
        ("small lattices at 1000 points", lambda jobs: run(*lattices(jobs))),
        ("matches, the coordinator of two workers", lambda jobs: runner.shared(matches(jobs), 2)),
    ]
    print("\n| | 250,000 jobs | 1,000,000 jobs | ratio (4 is in proportion) | peak |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, play in cases:
        pairs = [(play(250_000), play(1_000_000)) for _ in range(runner.runs)]
        small = min(pair[0].seconds for pair in pairs)
        large = min(pair[1].seconds for pair in pairs)
        peak = max(pair[1].peak_mib for pair in pairs)
        print(f"| {name} | {small:.1f} s | {large:.1f} s | {large / small:.1f} | {peak:.0f} MiB |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (storing, workers, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="runs of each command, of which the best counts")
    args = parser.parse_args()
    if unknown := set(args.part) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        runner = SweepRunner(Path(folder), numba=sys.executable, runs=args.runs, cpu=False)
        try:
            run("go", "build", "-C", BENCH.parent, "-o", runner.folder / "agon", "./cmd/agon")
            for name in args.part or parts:
                print(f"\n## {name}")
                parts[name](runner)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr}")


if __name__ == "__main__":
    main()
