"""Measure the gather champion, and print the tables of docs/researchers/champion.md.

    python3 bench/champion.py [single] [untuned] [mixed] [course] [stress] [--seed N] [--scale PERCENT] [--threads N]

It needs Go. With no part named it runs them all. The figures depend on the seed, and not on the computer.
It exits with 1 if a game in the part "stress" is unfinished or has a fault.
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

TUNED: tuple[Setting, ...] = (
    (2, 20, 20), (5, 20, 20), (5, 50, 50), (10, 32, 32), (10, 100, 100), (20, 50, 50), (8, 10, 100),
    (50, 100, 100), (9, 15, 22), (9, 35, 35), (9, 76, 50), (9, 2, 75), (9, 92, 1), (64, 15, 11),
)
UNTUNED: tuple[Setting, ...] = ((2, 33, 47), (3, 26, 26), (4, 90, 14), (6, 64, 64), (7, 45, 58), (12, 120, 70), (11, 3, 64), (90, 21, 18))
MIXED = TUNED[:8]
STRANGERS = ("handshake", "waiter", "sweeper", "random", "cross", "diagonal")
TEAMMATES = (*STRANGERS, "hunter", "collector")


@dataclass
class Runner:
    """Plays the tournaments. Each part is a method that prints one table."""

    agon: Path
    seed: int
    scale: int
    threads: int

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

    def single(self) -> None:
        heading("n, l, w", "mean turns", "n, l, w", "mean turns")
        cells = [(name(setting), estimate(self.champion(setting, 2000), 2)) for setting in TUNED]
        half = len(cells) // 2
        for left, right in zip(cells[:half], cells[half:]):
            row(*left, *right)

    def untuned(self) -> None:
        players = ("champion", "diagonal", "hunter")
        heading("n, l, w", *players)
        for setting in UNTUNED:
            results = {result["agent"]: result for result in self.standings(setting, 500, *players)}
            row(name(setting), *(estimate(results[player], 1) for player in players))

    def mixed(self) -> None:
        heading("n, l, w", *STRANGERS)
        for setting in MIXED:
            n, length, width = setting
            games = 2000 if length * width < 10_000 else 500
            results = [self.champion(setting, games, "--among", other, "--seats", (n + 1) // 2) for other in STRANGERS]
            row(name(setting), *(estimate(result, 0) for result in results))

    def course(self) -> None:
        report = self.tournament("--preset", "course", "--teams", "mixed", "--games", self.games(2000), "--max-turns", 5000)
        heading("rank", "player", "mean, in references", "effect", "settings won")
        # In a crowd every entrant sits in every game, so all have the same mean and nobody wins.
        leaders = (setting["standings"][:2] for setting in report["settings"])
        winners = [first["agent"] for first, second in leaders if first["rank"] != second["rank"]]
        for result in report["standings"]:
            effect = "" if result["effect"] is None else f"{result['effect']:.2f}"
            row(result["rank"], result["agent"], estimate(result, 2), effect, winners.count(result["agent"]))

    def stress(self) -> None:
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
                games += result["games"]
                unfinished += result["unfinished"]
                faults += result["faults"]
            for worst in report["worst_games"]:
                if not worst["finished"]:
                    print(worst["command"], file=sys.stderr)
        heading("games", "unfinished", "faults")
        row(f"{games:,}", unfinished, faults)
        if unfinished or faults:
            sys.exit(1)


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
    row("---", *["---:"] * (len(names) - 1))


def main() -> None:
    parts = {part.__name__: part for part in (Runner.single, Runner.untuned, Runner.mixed, Runner.course, Runner.stress)}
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
        runner = Runner(Path(folder) / "agon", args.seed, args.scale, args.threads)
        try:
            subprocess.run(["go", "build", "-C", Path(__file__).resolve().parent.parent, "-o", runner.agon, "./cmd/agon"], check=True)
            for part in args.parts or parts:
                parts[part](runner)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr or ''}")


if __name__ == "__main__":
    main()
