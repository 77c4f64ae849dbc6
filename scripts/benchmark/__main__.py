"""Prints the benchmark's tables, in Markdown."""

import argparse
import os
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path

from .inputs import make_all_in
from .jobs import RACES, SOLOS
from .timing import WORK, Figure, Race, shell, with_binary


def table(
    head: list[str], groups: Mapping[str, Sequence[Race | Figure]], words: list[str], runs: int
) -> None:
    """Runs the jobs that the words pick, or all, and prints a row for each."""
    jobs = [
        job
        for group, members in groups.items()
        for job in members
        if not words or any(word == group or word in job.name for word in words)
    ]
    if jobs:
        print(f"\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for job in jobs:
        make_all_in(repr(job))
        print(f"| {job.report(runs)} |", flush=True)


def against(job: Race | Figure, directory: Path) -> Race:
    """Our side of a job, raced against the `jarfs` in a directory. It may take 5% longer."""
    run = job.ours if isinstance(job, Race) else job.run
    return Race(job.name, run, "the other", with_binary(run, directory), 1 / 1.05, must_agree=False)


def main() -> None:
    """Runs the benchmark."""
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--against", type=Path, help="a directory with another jarfs to race")
    parser.add_argument("words", nargs="*", help=f"part of a job's name, or of {[*RACES, *SOLOS]}")
    arguments = parser.parse_args()
    (WORK / "mnt").mkdir(parents=True, exist_ok=True)
    # The exported tree must be that of the program under test.
    shell("[ tree17 -nt ../release/jarfs ] || rm -rf tree17 tree17.zip")
    processor = shell("sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1")
    print(f"{os.cpu_count()} cores of {processor}, Linux {platform.release().split('-')[0]}")
    head = ["job", "jarfs", "peer", "times faster (spread)", "target"]
    if arguments.against:
        other = arguments.against.resolve()
        groups: dict[str, Sequence[Race | Figure]] = {**RACES, **SOLOS}
        races = {name: [against(job, other) for job in jobs] for name, jobs in groups.items()}
        table(head, races, arguments.words, arguments.runs)
        return
    table(head, RACES, arguments.words, arguments.runs)
    table(["job", "time", "spread", "result"], SOLOS, arguments.words, arguments.runs)


main()
