"""Compares jarfs with javap on each source. Exits 1 if they differ anywhere."""

import itertools
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from . import javap, listing
from .facts import Facts, comparable

CLASSES_AT_ONCE = 2000


def classes_in(source: Path) -> Iterator[tuple[str, bytes]]:
    """Each class's path in the tree without `.class`, and its bytes, found without jarfs."""
    if source.is_dir():
        for path in source.rglob("*.class"):
            yield str(path.relative_to(source).with_suffix("")), path.read_bytes()
        return
    prefix = "classes/" if source.suffix == ".jmod" else ""
    with zipfile.ZipFile(source) as archive:
        for name in archive.namelist():
            if name.startswith(prefix) and name.endswith(".class"):
                yield name.removeprefix(prefix).removesuffix(".class"), archive.read(name)


def run_javap(classes: list[bytes], scratch: Path) -> list[str]:
    """The output for each class."""
    for number, data in enumerate(classes):
        (scratch / f"{number}.class").write_bytes(data)
    command = [os.environ.get("JAVAP", "javap"), "-p", "-v"]
    command += ["-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8"]
    command += [f"{number}.class" for number in range(len(classes))]
    # It exits 1 if it has a complaint about any class, and still lists the others.
    done = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, check=False)
    return re.split(r"^Classfile .*\n", done.stdout.decode(), flags=re.MULTILINE)[1:]


def differences(ours: Facts, theirs: Facts) -> Iterator[str]:
    """The first fact that differs, for each member and topic."""
    for key in sorted(ours.keys() | theirs.keys()):
        # A line table is in any order; a listing has lines in that of the code.
        sides = [sorted(side[key]) if key[1] == "lines" else side[key] for side in (ours, theirs)]
        for our, their in itertools.zip_longest(*sides, fillvalue="nothing"):
            if our != their and comparable(our) != comparable(their):
                yield f"member {key[0]}, {key[1]}: jarfs has {our!r:.300}, javap {their!r:.300}"
                break


def compare(source: Path, scratch: Path) -> bool:
    """Prints each difference, and a count of what was compared."""
    tree = scratch / "tree"
    export = [os.environ["JARFS"], "export", "--flat", "--show=offsets", str(source), str(tree)]
    subprocess.run(export, check=True)
    counts: Counter[str] = Counter()
    classes = classes_in(source)
    while batch := list(itertools.islice(classes, CLASSES_AT_ONCE)):
        outputs = run_javap([data for _, data in batch], scratch)
        for (name, _), output in zip(batch, outputs, strict=True):
            ours = listing.read((tree / f"{name}.listing").read_bytes().decode())
            counts.update(classes=1, facts=sum(map(len, ours.values())))
            for difference in differences(ours, javap.read(output)):
                print(f"{name}: {difference}")
                counts["differences"] += 1
    totals = ", ".join(f"{counts[it]} {it}" for it in ("classes", "facts", "differences"))
    print(f"{source}: {totals}", flush=True)
    return counts["classes"] > 0 and counts["differences"] == 0


def main() -> None:
    """Compares each source that the command line names."""
    results = []
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(compare(Path(source), Path(scratch)))
    sys.exit(0 if results and all(results) else 1)


main()
