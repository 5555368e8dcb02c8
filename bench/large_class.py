"""Measure the final of a large class, with the defaults of the preset bos.

    python3 bench/large_class.py [--students N] [--agon PROGRAM]

It needs Go and a Unix. Every student hands in a random machine file to a server on loopback. When practice
has caught up the server stops, and the final and its verification each run as one command, on two threads.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from ratios import BENCH, Run, run

ACTIONS = ("stubborn", "compromise")


def random_machine(chance: random.Random) -> str:
    """Return a machine of up to eight states, about half of which toss a coin."""
    states = chance.randint(1, 8)
    lines = ["start: s0", "states:"]
    for state in range(states):
        share = chance.randint(1, 99)
        mix = f"{{mix: {{stubborn: {share}/100, compromise: {100 - share}/100}}}}"
        play = chance.choice([*ACTIONS, mix, mix])
        rules = ", ".join(f"{action}: s{chance.randrange(states)}" for action in ACTIONS)
        lines.append(f"  s{state}: {{play: {play}, next: {{{rules}}}}}")
    return "\n".join(lines) + "\n"


def submit(url: str, token: str, machine: str) -> None:
    body = f'--part\r\nContent-Disposition: form-data; name="file"; filename="agent.yaml"\r\n\r\n{machine}\r\n--part--\r\n'
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=part"}
    request = urllib.request.Request(f"{url}api/competitions/bos/submissions", body.encode(), headers)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(request, timeout=60).close()


def collect(agon: Path, students: int) -> None:
    """Make a class in the current folder, in which everyone has an accepted machine."""
    run(agon, "class", "init")
    Path("students.csv").write_text("id,name\n" + "".join(f"s{i},Student {i}\n" for i in range(students)))
    run(agon, "class", "roster", "students.csv", "--out", "tokens.csv")
    with open("tokens.csv", encoding="utf-8-sig", newline="") as file:
        tokens = [row["token"] for row in csv.DictReader(file)]
    command: list[str | Path] = [agon, "class", "serve", "--addr", "127.0.0.1:0", "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            url, chance = server.stdout.readline().strip(), random.Random(1)
            for token in tokens:
                submit(url, token, random_machine(chance))
            while json.loads(run(agon, "class", "status", "--format", "json").stdout)["server"]["checking"]:
                time.sleep(2)
            run(agon, "class", "round")
        finally:
            server.send_signal(signal.SIGINT)


def show(name: str, result: Run) -> None:
    print(f"| {name} | {result.seconds:.0f} s | {result.cpu_seconds:.0f} s | {result.peak_mib:.0f} MiB |", flush=True)


def measure(agon: Path, students: int) -> None:
    collect(agon, students)
    final = run(agon, "class", "round", "--final", "--format", "json")
    board = json.loads(final.stdout)
    ranked = sum(1 for standing in board["standings"] if standing["rank"])
    if ranked != students:
        sys.exit(f"only {ranked} of the {students} students were ranked")
    print(f"{students} students, {board['round']['games']} games\n\n| | Wall clock | CPU | Peak |\n| --- | ---: | ---: | ---: |")
    show("the final", final)
    show("verifying it", run(agon, "class", "verify"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=2000, metavar="N", help="the size of the class")
    parser.add_argument("--agon", type=Path, metavar="PROGRAM", help="the agon to measure; by default it is built")
    args = parser.parse_args()
    os.environ["GOMAXPROCS"] = "2"
    with tempfile.TemporaryDirectory() as folder:
        agon = args.agon.resolve() if args.agon else Path(folder, "agon")
        try:
            if not args.agon:
                run("go", "build", "-C", BENCH.parent, "-o", agon, "./cmd/agon")
            os.chdir(folder)
            measure(agon, args.students)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr}")


if __name__ == "__main__":
    main()
