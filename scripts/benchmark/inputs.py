"""Makes each input once, in the work directory, when a job first names it."""

import os
import shutil
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .timing import ROOT, WORK, shell


def repack(source: str, target: Path, prefixes: list[str]) -> None:
    """Writes the classes of a jar again, once under each prefix."""
    with zipfile.ZipFile(WORK / source) as old, zipfile.ZipFile(target, "w") as new:
        for entry in old.infolist():
            if entry.filename.endswith(".class"):
                for prefix in prefixes:
                    new.writestr(prefix + entry.filename, old.read(entry), zipfile.ZIP_DEFLATED)


def renamed_guava(target: Path, copies: int, *, is_edited: bool = False) -> None:
    """Copies of Guava, each in packages of its own, so that their classes are a sound class path.

    The edit renames a method that most classes call. No text changes its length.
    """
    with zipfile.ZipFile(WORK / "guava.jar") as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if name.endswith(".class"):
                data = old.read(name)
                if is_edited:
                    data = data.replace(b"checkNotNull", b"checkNonNull")
                for number in range(copies):
                    package = f"com/copy{number:02}"
                    renamed = data.replace(b"com/google", package.encode())
                    new.writestr(name.replace("com/google", package), renamed, zipfile.ZIP_DEFLATED)


def base_of(version: int) -> str:
    """The command that packs `java.base` of a JDK as a jar."""
    home = f"jdk{version}"
    return (
        f"{home}/bin/jimage extract --include 'regex:/java.base/.*' --dir x {home}/lib/modules;"
        " (cd x/java.base; zip -qr - . | cat) >$OUT; rm -r x"
    )


def many_methods(target: Path) -> None:
    """A class with 8,000 methods."""
    methods = "".join(f"int m{n}(int a) {{ return a * {n} + hashCode(); }}" for n in range(8000))
    (WORK / "Wide.java").write_text(f"class Wide {{ {methods} }}")
    shell(f"jdk17/bin/javac -g Wide.java; zip -qm - Wide.class | cat >{target}; rm Wide.java")


def large_nest(target: Path, count: int) -> None:
    """One source file with so many nested classes, each with a local and an anonymous class."""
    body = "Object f() { class Local {} return new Object() { Object o = new Local(); }; }"
    classes = "".join(f"static class C{n} {{ {body} }}" for n in range(count))
    (WORK / "Nest.java").write_text(f"class Nest {{ {classes} }}")
    shell(f"jdk17/bin/javac Nest.java; zip -qm - Nest*.class | cat >{target}; rm Nest.java")


def many_classes(target: Path) -> None:
    """A package with 20,000 classes."""
    with zipfile.ZipFile(WORK / "base17.jar") as old, zipfile.ZipFile(target, "w") as new:
        data = old.read("java/util/Optional.class")
        for number in range(20_000):
            new.writestr(f"p/C{number}.class", data, zipfile.ZIP_DEFLATED)


def large_resource(target: Path) -> None:
    """A jar with 1 GiB of listings as one entry."""
    text = (shell("jarfs cat base17.jar java.util") + "\n").encode()
    with (
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
        new.open("large.txt", "w") as entry,
    ):
        for start in range(0, 1 << 30, len(text)):
            entry.write(text[: (1 << 30) - start])


def many_jars(target: Path) -> None:
    """A directory of 2,000 jars."""
    target.mkdir()
    for number in range(2000):
        os.link(WORK / "guava.jar", target / f"guava-{number}.jar")


# The class path of a real application: 252 jars. They come inside the source archive of PySpark.
SPARK = (
    "python3 -m venv pip; pip/bin/pip download --quiet --no-deps --dest pip pyspark==3.5.1;"
    " tar -xzf pip/pyspark-3.5.1.tar.gz -C pip; mv pip/pyspark-3.5.1/deps/jars $OUT; rm -r pip"
)

# Each input with the inputs that it needs, and a command or function that writes it to $OUT.
RECIPES: dict[str, tuple[list[str], str | Callable[[Path], None]]] = {
    "jdk17": ([], "ln -s /usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture) $OUT"),
    "jdk21": ([], f'home=$("{ROOT}/scripts/other-jdk" 21); ln -s "$home" $OUT'),
    "jdk25": ([], f'home=$("{ROOT}/scripts/other-jdk" 25); ln -s "$home" $OUT'),
    "base17.jar": (["jdk17"], base_of(17)),
    "base21.jar": (["jdk21"], base_of(21)),
    "base25.jar": (["jdk25"], base_of(25)),
    "names17.txt": (["base17.jar"], "unzip -Z1 base17.jar '*.class' >$OUT"),
    "tree17": (["base17.jar"], "jarfs export base17.jar $OUT"),
    "tree17.zip": (["tree17"], "(cd tree17; zip -qr ../x.zip .); mv x.zip $OUT"),
    "tenfold.jar": (
        ["base17.jar"],
        lambda target: repack("base17.jar", target, [f"copy{n}/" for n in range(10)]),
    ),
    "demo.jar": ([], f'cp "{ROOT}/tests/fixtures/demo.jar" $OUT'),
    "guava.jar": ([], "cp /usr/share/java/guava.jar $OUT"),
    "guava-classes": (["guava.jar"], "unzip -q guava.jar -d $OUT"),
    "guava-types.txt": (
        ["guava.jar"],
        "unzip -Z1 guava.jar '*.class' | grep -vF '$' | sed 's/.class$//' >$OUT",
    ),
    "copies3.jar": (["guava.jar"], partial(renamed_guava, copies=3)),
    "copies30.jar": (["guava.jar"], partial(renamed_guava, copies=30)),
    "edited3.jar": (["guava.jar"], partial(renamed_guava, copies=3, is_edited=True)),
    "edited30.jar": (["guava.jar"], partial(renamed_guava, copies=30, is_edited=True)),
    "scala.jar": ([], "cp /usr/share/java/scala-library.jar $OUT"),
    "nested.jar": (["guava.jar", "scala.jar"], "zip -q - guava.jar scala.jar | cat >$OUT"),
    "compressed": (["jdk17"], "jdk17/bin/jlink --add-modules java.base --compress=2 --output $OUT"),
    "wide.jar": (["jdk17"], many_methods),
    "nest3.jar": (["jdk17"], partial(large_nest, count=300)),
    "nest30.jar": (["jdk17"], partial(large_nest, count=3000)),
    "package.jar": (["base17.jar"], many_classes),
    "large.jar": (["base17.jar"], large_resource),
    "spark351": ([], SPARK),
    "repository": (["guava.jar"], many_jars),
}


def make(name: str) -> None:
    """Makes an input unless it is there. An interrupted one is not taken for whole."""
    if (WORK / name).exists():
        return
    needs, recipe = RECIPES[name]
    for need in needs:
        make(need)
    unfinished = WORK / "partial"
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.unlink(missing_ok=True)
    if isinstance(recipe, str):
        shell(f"OUT=partial; {recipe}")
    else:
        recipe(unfinished)
    unfinished.rename(WORK / name)


def make_all_in(commands: str) -> None:
    """Makes the inputs that some commands name."""
    for name in RECIPES:
        if name in commands:
            make(name)
