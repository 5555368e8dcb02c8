"""Measure agon beside its baselines, and print the tables of docs/researchers/performance.md.

    python3 bench/ratios.py [--numba PYTHON] [--runs N] [--cpu] [PART...]

It needs Go, a C compiler and a Unix. The lattice part needs a Python with numpy
and numba, and the agents part a JDK. Each agon figure is a whole command by the
wall clock, start-up included; on a busy machine, --cpu counts its CPU time instead.
The programs run in turn, several times, and each one's best time counts.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BASELINES = BENCH / "baselines"

Rate = Callable[[], float]


@dataclass
class Run:
    seconds: float
    peak_mib: float
    stdout: str
    cpu_seconds: float


def run(*command: str | Path) -> Run:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        assert process.stdout is not None
        stdout = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise subprocess.CalledProcessError(process.returncode, command, stdout, errors.read())
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), stdout, usage.ru_utime + usage.ru_stime)


@dataclass
class Runner:
    """Runs and times the agon that was built in folder."""

    folder: Path
    numba: str
    runs: int
    cpu: bool

    def agon(self, line: str, *more: str | Path) -> Run:
        result = run(self.folder / "agon", *line.split(), *more, "--seed", "1", "--format", "json")
        return replace(result, seconds=result.cpu_seconds) if self.cpu else result

    def updates(self, flags: str, steps: int) -> Rate:
        """Return the rate of a spatial run on one thread, which must not end early."""
        def rate() -> float:
            result = self.agon(f"spatial run --steps {steps} --threads 1 {flags}")
            summary = json.loads(result.stdout)
            if summary.get("absorbed_at") is not None:
                sys.exit(f"the run with {flags} was absorbed, so it did less work than it seems")
            return int(summary["cells"]) * steps / result.seconds

        return rate

    def compare(self, unit: str, baseline: tuple[str, Rate], cases: list[tuple[str, Rate]]) -> None:
        """Print each case's rate, and its ratio to the baseline's."""
        rows = [baseline, *cases]
        best = [0.0] * len(rows)
        for _ in range(self.runs):
            best = [max(so_far, rate()) for so_far, (_, rate) in zip(best, rows)]
        print(f"\n| | {unit} | ratio |\n| --- | ---: | ---: |")
        for (name, _), rate in zip(rows, best):
            print(f"| {name} | {rate:.3g} | {rate / best[0]:.2f} |", flush=True)

    def c_program(self, source: Path) -> tuple[str, Rate]:
        """Compile a baseline that prints its own rate first."""
        run(os.environ.get("CC", "cc"), "-O2", source, "-lm", "-o", self.folder / "baseline")
        return f"`{source.name}`", lambda: float(run(self.folder / "baseline").stdout.split()[0])

    def machines_c(self) -> tuple[str, Rate]:
        return self.c_program(BASELINES / "machines.c")

    def random_machines(self, count: int, states: int) -> list[Path]:
        draw = random.Random(states)
        paths = [self.folder / f"m{states}-{i}.yaml" for i in range(count)]
        for path in paths:
            lines = [
                f"  s{s}: {{play: {draw.choice(['stubborn', 'compromise'])},"
                f" next: {{stubborn: s{(s + 1) % states}, compromise: s{draw.randrange(states)}}}}}"
                for s in range(states)
            ]
            path.write_text("\n".join(["start: s0", "states:", *lines]))
        return paths


def machines(runner: Runner) -> None:
    def tournament(game: str, agents: list[str] | list[Path], rounds: int, total: float = 2e8) -> Rate:
        repeats = int(total / rounds / len(agents) ** 2)
        line = f"repeated tournament {game} --noise 0.05 --rounds {rounds} --repeats {repeats} --threads 1"
        return lambda: len(agents) ** 2 * repeats * rounds / runner.agon(line, *agents).seconds

    five = ["uncompromising", "accommodating", "follower", "reluctant", "punitive"]
    runner.compare("rounds a second", runner.machines_c(), [
        ("five built-in machines, 200 rounds", tournament("bos", five, 200)),
        ("the same, 100 rounds", tournament("bos", five, 100)),
        ("the same in `bos-moods`", tournament("bos-moods", five, 100)),
        ("three of them and two that mix", tournament("bos", [*five[2:], "random", "equilibrium"], 100)),
        ("six machines of 50 states", tournament("bos", runner.random_machines(6, 50), 100)),
        ("four machines of 1000 states", tournament("bos", runner.random_machines(4, 1000), 100)),
        ("300 machines of 4 states, 22 repeats", tournament("bos", runner.random_machines(300, 4), 100)),
        ("the two learners", tournament("bos", ["fictitious-play", "exponential-weights"], 100, 2e6)),
    ])
    for repeats in (10_000, 1_000_000):
        peak = runner.agon(f"repeated tournament bos reluctant punitive --noise 0.05 --repeats {repeats}").peak_mib
        print(f"\n{repeats} repeats: {peak:.0f} MiB")


def lattice(runner: Runner) -> None:
    def spatial(size: int, steps: int, flags: str) -> Rate:
        return lambda: size * size * steps / runner.agon(f"spatial run --size {size} --steps {steps} {flags}").seconds

    def has(kernel: str) -> bool:
        try:
            runner.agon(f"spatial run --kernel {kernel}")
        except subprocess.CalledProcessError:
            return False
        return True

    def numba() -> float:
        return float(run(runner.numba, BASELINES / "numba_lattice.py", "1024", "4000").stdout.split()[0])

    runner.compare("cell updates a second", ("`numba_lattice.py`, 1024, b = 1.85", numba), [
        (f"`{kernel}`, {size}, b = {temptation}", spatial(size, 4000, f"--b {temptation} --kernel {kernel} --threads 1"))
        for kernel in ("avx512", "avx2", "portable") if has(kernel)
        for size, temptation in ((1024, 1.85), (1000, 1.85), (1024, 1.5))
    ])
    runner.compare("cell updates a second", ("4096, one thread", spatial(4096, 2000, "--threads 1")), [
        ("4096, two threads", spatial(4096, 2000, "--threads 2")),
    ])
    huge = runner.agon("spatial run --size 32768 --steps 10")
    print(f"\n32768 x 32768, 10 steps: {huge.peak_mib:.0f} MiB, {huge.seconds:.1f} s")


def fermi(runner: Runner) -> None:
    def model(flags: str, steps: int = 100) -> Rate:
        return runner.updates(f"--size 512 --p 0.5 --update async --neighbors von-neumann {flags}", steps)

    runner.compare("updates a second", runner.c_program(BASELINES / "fermi.c"), [
        ("async Fermi, the same model, 400 steps", model("--b 1.4 --rule fermi:temperature=0.1", 400)),
        ("the same, 100 steps", model("--b 1.4 --rule fermi:temperature=0.1")),
        ("with mutation", model("--b 1.4 --rule fermi --mutation 0.001")),
        ("hexagonal", model("--b 1.3 --rule fermi --neighbors hex")),
        ("sync", model("--b 1.4 --rule fermi --update sync")),
        ("sync best, hexagonal", model("--b 1.8 --p 0.1 --update sync --neighbors hex")),
        ("proportional", model("--b 1.4 --rule proportional")),
        ("death-birth", model("--b 1.4 --rule death-birth:selection=0.01")),
        ("birth-death", model("--b 1.4 --rule birth-death:selection=0.01")),
        ("public goods", model("--game public-goods --r 4.5 --rule fermi:temperature=0.5")),
    ])


def games(runner: Runner) -> None:
    def model(flags: str) -> Rate:
        return runner.updates(f"--size 1024 {flags}", 4000)

    runner.compare("cell updates a second", ("the classic rule, 1024, b = 1.85", model("--b 1.85")), [
        ("no self-play", model("--b 1.62 --self=false")),
        ("four neighbours", model("--b 1.8 --neighbors von-neumann")),
        ("snowdrift", model("--game snowdrift --r 0.62 --self=false")),
        ("snowdrift, four neighbours", model("--game snowdrift --r 0.62 --self=false --neighbors von-neumann")),
    ])


def graphs(runner: Runner) -> None:
    flags = "--game snowdrift --r 0.5 --p 0.5 --self=false --rule fermi:temperature=1"  # both strategies last
    runner.compare("updates a second", runner.c_program(BASELINES / "fermi.c"), [
        (f"{kind}, {nodes} nodes, async Fermi",
         runner.updates(f"--graph {kind}:nodes={nodes},degree=4 {flags} --update async --mutation 0.0001", steps))
        for kind in ("regular", "small-world", "scale-free") for nodes, steps in ((10_000, 3000), (1_000_000, 20))
    ])
    print("\n| scale-free nodes, built and run for 5 steps | MiB | seconds |\n| ---: | ---: | ---: |")
    for nodes in (100_000, 1_000_000, 10_000_000):
        result = runner.agon(f"spatial run --graph scale-free:nodes={nodes},degree=4 {flags} --steps 5 --threads 1")
        print(f"| {nodes} | {result.peak_mib:.0f} | {result.seconds:.2f} |", flush=True)
    trials = 300_000
    seconds = runner.agon(f"spatial fixation --game donation --b 4.26 --neighbors von-neumann --trials {trials} --threads 1").seconds
    print(f"\nfixation on 10 x 10: {trials / seconds:.3g} trials a second")


def gather(runner: Runner) -> None:
    def walkers(n: int, length: int, width: int, games: int) -> tuple[str, Rate]:
        def rate() -> float:
            result = runner.agon(f"gather tournament random --n {n} --l {length} --w {width} --games {games} --threads 1")
            return n * games * float(json.loads(result.stdout)["standings"][0]["mean"]) / result.seconds

        return f"{n} random players on {length} x {width}", rate

    runner.compare("rounds or moves a second", runner.machines_c(), [
        walkers(2, 20, 20, 30_000), walkers(5, 20, 20, 20_000), walkers(10, 100, 100, 500), walkers(165, 15, 11, 8000),
    ])


def agents(runner: Runner) -> None:
    rounds = 100_000

    def echo() -> float:
        return float(run("go", "run", BASELINES / "echo.go", sys.executable, str(rounds)).stdout)

    def match() -> float:
        agent = BENCH / "agents" / "copycat.py"
        return rounds / runner.agon(f"repeated play bos --rounds {rounds} --trace=false", agent, agent).seconds

    runner.compare("round trips, or rounds of two moves, a second", ("a bare JSON echo from Python", echo), [
        ("a match between two Python agents", match),
    ])

    source = (BENCH / "agents" / "Patient.java").read_text()
    files = [runner.folder / f"Patient{i}.java" for i in range(20)]
    for i, file in enumerate(files):
        file.write_text(source.replace("Patient", file.stem).replace("PATIENCE = 3", f"PATIENCE = {i + 1}"))
    runner.agon("repeated tournament bos --repeats 1 --rounds 1", *files)  # fills the cache
    batched, fresh = (runner.agon(f"repeated tournament bos --repeats 10 {flag}", *files) for flag in ("", "--fresh"))
    if batched.stdout != fresh.stdout:
        sys.exit("--fresh changed the result")
    print(f"\n20 Java agents, 10 repeats, once each: {batched.seconds:.1f} s, and {fresh.seconds:.1f} s with --fresh;"
          f" a ratio of {batched.seconds / fresh.seconds:.2f}")


def main() -> None:
    parts = {part.__name__: part for part in (machines, lattice, fermi, games, graphs, gather, agents)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--numba", default=sys.executable, metavar="PYTHON", help="a Python that has numpy and numba")
    parser.add_argument("--cpu", action="store_true", help="time agon by CPU time, which suits only runs on one thread")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="runs of each program, of which the best counts")
    args = parser.parse_args()
    if unknown := set(args.part) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        try:
            run("go", "build", "-C", BENCH.parent, "-o", Path(folder) / "agon", "./cmd/agon")
            for name in args.part or parts:
                print(f"\n## {name}")
                parts[name](Runner(Path(folder), args.numba, args.runs, args.cpu))
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr}")


if __name__ == "__main__":
    main()
