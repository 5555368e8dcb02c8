"""Measure the gather champion beside its targets, and exit with 1 if it misses one.

    python3 bench/champion.py [single] [untuned] [mixed] [course] [soak] [--seed N] [--scale PERCENT] [--threads N]

It needs Go. With no part named it runs them all. The figures depend on the seed, and not on the machine.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Setting = tuple[int, int, int]  # n, l, w

# The targets were set from the means of an independent prototype.
SINGLE: dict[Setting, float] = {
    (2, 20, 20): 15, (5, 20, 20): 20.6, (5, 50, 50): 54.6, (10, 32, 32): 34.4, (10, 100, 100): 111.5,
    (20, 50, 50): 54, (8, 10, 100): 55, (50, 100, 100): 107, (9, 15, 22): 27, (9, 35, 35): 37.8,
    (9, 76, 50): 95, (9, 2, 75): 33, (9, 92, 1): 39.5, (64, 15, 11): 12.8,
}
UNTUNED: tuple[Setting, ...] = ((2, 33, 47), (3, 26, 26), (4, 90, 14), (6, 64, 64), (7, 45, 58), (12, 120, 70), (11, 3, 64), (90, 21, 18))
STRANGERS = ("handshake", "waiter", "sweeper", "random")
MIXED: dict[Setting, tuple[int, ...]] = {
    (2, 20, 20): (49, 57, 91, 78),
    (5, 20, 20): (57, 69, 82, 77),
    (5, 50, 50): (258, 344, 405, 342),
    (10, 32, 32): (100, 174, 141, 150),
    (10, 100, 100): (831, 1255, 1346, 1166),
    (20, 50, 50): (161, 325, 227, 231),
    (8, 10, 100): (147, 177, 212, 198),
    (50, 100, 100): (331, 822, 472, 470),
}
RIVALS = ("cross", "diagonal")
TEAMMATES = (*STRANGERS, *RIVALS, "hunter", "collector")


@dataclass
class Bench:
    agon: Path
    seed: int
    scale: int
    threads: int
    missed: int = 0

    def games(self, full: int) -> int:
        return max(2, full * self.scale // 100)

    def tournament(self, *arguments: object) -> Any:
        command = [self.agon, "gather", "tournament", *arguments, "--seed", self.seed, "--worst", 1, "--format", "json"]
        if self.threads:
            command += ["--threads", self.threads]
        return json.loads(subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout)

    def standings(self, setting: Setting, games: int, *arguments: object) -> Any:
        n, length, width = setting
        return self.tournament(*arguments, "--n", n, "--l", length, "--w", width, "--games", self.games(games))["standings"]

    def champion(self, setting: Setting, games: int, *arguments: object) -> Any:
        return self.standings(setting, games, "champion", *arguments)[0]

    def target(self, text: object, met: bool) -> str:
        self.missed += not met
        return f"{text}" if met else f"{text} (missed)"

    def single(self) -> None:
        heading("n, l, w", "mean turns", "target")
        for setting, most in SINGLE.items():
            result = self.champion(setting, 2000)
            row(name(setting), estimate(result, 2), self.target(most, result["mean"] <= most))

    def untuned(self) -> None:
        players = ("champion", "diagonal", "hunter")
        heading("n, l, w", *players)
        for setting in UNTUNED:
            results = {result["agent"]: result for result in self.standings(setting, 500, *players)}
            row(name(setting), *(estimate(results[player], 1) for player in players))

    def mixed(self) -> None:
        heading("n, l, w", *(f"{stranger} | target" for stranger in STRANGERS), *RIVALS)
        for setting, targets in MIXED.items():
            n, length, width = setting
            games = 2000 if length * width < 10_000 else 500
            results = [self.champion(setting, games, "--among", other, "--seats", (n + 1) // 2) for other in STRANGERS + RIVALS]
            cells = [f"{estimate(result, 0)} | {self.target(most, result['mean'] <= most)}" for result, most in zip(results, targets)]
            row(name(setting), *cells, *(estimate(result, 0) for result in results[len(targets) :]))

    def course(self) -> None:
        report = self.tournament("--preset", "course", "--teams", "mixed", "--games", self.games(2000), "--max-turns", 5000)
        heading("rank", "player", "mean, in references", "effect", "settings won")
        # In a crowd every entrant sits in every game, so all have the same mean and nobody wins.
        leaders = (setting["standings"][:2] for setting in report["settings"])
        winners = [first["agent"] for first, second in leaders if first["rank"] != second["rank"]]
        for result in report["standings"]:
            rank = self.target(result["rank"], result["agent"] != "champion" or result["rank"] == 1)
            effect = "" if result["effect"] is None else f"{result['effect']:.2f}"
            row(rank, result["agent"], estimate(result, 2), effect, winners.count(result["agent"]))

    def soak(self) -> None:
        """Each run has its own teammates, number of players and number of champions, and ten boards."""
        draw = random.Random(self.seed)
        games = unfinished = faults = 0
        for _ in range(self.games(200)):
            n = draw.choice((1, 2, 2, 3, 3, 4, 5, 6, 8, 12, 20, 40, 65, 130))
            sides = (1, 2, 3, 4, 5, *(draw.randint(6, 40 if n <= 20 else 16) for _ in range(5)))
            boards = draw.sample(sorted({f"{length}x{width}" for length in sides for width in sides}), 10)
            teammates = draw.sample(TEAMMATES, draw.randint(1, len(TEAMMATES)))
            seats = draw.choice((1, draw.randint(1, n)))
            report = self.tournament(
                "champion", "--n", n, "--boards", ",".join(boards), "--among", ",".join(teammates), "--seats", seats, "--games", 50
            )
            for result in (setting["standings"][0] for setting in report["settings"]):
                games, unfinished, faults = games + result["games"], unfinished + result["unfinished"], faults + result["faults"]
            for worst in report["worst_games"]:
                if not worst["finished"]:
                    print(worst["command"], file=sys.stderr)
        heading("games", "unfinished", "faults", "target")
        row(f"{games:,}", unfinished, faults, self.target(0, unfinished + faults == 0))


def name(setting: Setting) -> str:
    return ", ".join(map(str, setting))


def estimate(result: Any, digits: int) -> str:
    if result["ci95"] is None:
        return "too few games"
    low, high = result["ci95"]
    return f"{result['mean']:.{digits}f} ± {(high - low) / 2:.{digits}f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    row("---", *["---:"] * " | ".join(names).count("|"))


def main() -> None:
    parts = {part.__name__: part for part in (Bench.single, Bench.untuned, Bench.mixed, Bench.course, Bench.soak)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--scale", type=int, default=100, metavar="PERCENT", help="of the games to play")
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="default: one for each CPU")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(parts)}")
    if args.scale < 1:
        parser.error("--scale must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder) / "agon", args.seed, args.scale, args.threads)
        try:
            subprocess.run(["go", "build", "-C", Path(__file__).resolve().parent.parent, "-o", bench.agon, "./cmd/agon"], check=True)
            for part in args.parts or parts:
                parts[part](bench)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr or ''}")
    sys.exit(1 if bench.missed else 0)


if __name__ == "__main__":
    main()
