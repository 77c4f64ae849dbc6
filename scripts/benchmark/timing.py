"""Runs shell commands side by side, and reports their ratio."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench"
ENVIRONMENT = {
    **os.environ,
    "LC_ALL": "C",
    "PATH": f"{ROOT}/target/release:{WORK}/peer/release:{WORK}/peer/jcdc/bin:{os.environ['PATH']}",
}


def shell(command: str) -> str:
    """Runs a command in the work directory, and returns its output."""
    arguments = ["bash", "-e", "-c", command]
    done = subprocess.run(arguments, cwd=WORK, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode(errors="replace").strip()


@dataclass(frozen=True)
class Run:
    """A timed command, whose output says what it found, between untimed ones."""

    command: str
    before: str = ""
    after: str = ""
    # A peer that takes a minute is run once.
    is_slow: bool = False

    def measure(self) -> tuple[float, str]:
        """The seconds that the command took, and its output."""
        shell(self.before)
        try:
            start = time.perf_counter()
            found = shell(self.command)
            return time.perf_counter() - start, found
        finally:
            shell(self.after)


def with_binary(run: Run, directory: Path) -> Run:
    """The same commands, with the `jarfs` in another directory."""
    prefix = f'PATH="{directory}:$PATH"; '
    return replace(run, command=prefix + run.command, before=prefix + run.before)


def rounds(runs: int) -> Iterator[int]:
    """At least so many rounds, and up to 15 of a job that is over too soon to be steady."""
    start = time.perf_counter()
    for number in range(max(runs, 15)):
        if number < runs or time.perf_counter() - start < 3 * runs:
            yield number


def duration(seconds: float) -> str:
    """Three digits of a time."""
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


@dataclass(frozen=True)
class Race:
    """Our command against a peer's. A target below 1 allows us to be that much slower."""

    name: str
    ours: Run
    peer_name: str
    peer: Run
    target: float | None
    must_agree: bool = True

    def report(self, runs: int) -> str:
        """A row of the table. Each of our runs is compared with the peer's run beside it."""
        ours: list[float] = []
        theirs: list[float] = []
        for _ in range(1) if self.ours.is_slow else rounds(runs):
            if not (theirs and self.peer.is_slow):
                peer_time, peer_found = self.peer.measure()
            our_time, found = self.ours.measure()
            if self.must_agree and (found != peer_found or found in ("", "0")):
                raise SystemExit(f"{self.name}: we found {found!r}, the peer {peer_found!r}")
            ours.append(our_time)
            theirs.append(peer_time)
        ratios = [peer / our for our, peer in zip(ours, theirs, strict=True)]
        ratio = statistics.median(ratios)
        verdict = ""
        if self.target is not None:
            verdict = f"{self.target:.3g}: {'met' if ratio >= self.target else 'MISSED'}"
        cells = [
            self.name,
            duration(statistics.median(ours)),
            f"{self.peer_name}, {duration(statistics.median(theirs))}",
            f"{ratio:.3g} ({min(ratios):.3g} to {max(ratios):.3g})",
            verdict,
        ]
        return " | ".join(cells)


@dataclass(frozen=True)
class Figure:
    """A command with no peer: its time, and what it prints."""

    name: str
    run: Run

    def report(self, runs: int) -> str:
        """A row of the table."""
        results = [self.run.measure() for _ in range(1 if self.run.is_slow else runs)]
        times = [seconds for seconds, _ in results]
        spread = f"{duration(min(times))} to {duration(max(times))}"
        return " | ".join([self.name, duration(statistics.median(times)), spread, results[-1][1]])
