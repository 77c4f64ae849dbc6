"""The jobs, in groups. A cold job includes its mount; no job includes its unmount."""

from dataclasses import replace

from .timing import Figure, Race, Run

CALL = "java.lang.System.arraycopy:"
COUNT_CALLS = f"-rhF {CALL} mnt | wc -l"
UNMOUNT = "fusermount3 -u mnt"
# The server is the only process whose command line starts so.
SERVER = "/proc/$(pgrep -nf '^jarfs mount .* mnt$')"
PEAK_MEMORY = f"""awk '/VmHWM/ {{ printf "%d MiB", $2 / 1024 }}' {SERVER}/status"""


def cold(arguments: str, command: str, *, is_slow: bool = False) -> Run:
    """A command on a fresh mount."""
    mount = f"jarfs mount {arguments} mnt 2>/dev/null"
    return Run(f"{mount}; {command}", after=UNMOUNT, is_slow=is_slow)


def second_pass(name: str, command: str) -> Race:
    """A command on a mount that has served it before, against the same tree in the page cache."""
    ours, disk = command.format("mnt"), command.format("tree17")
    warm = Run(ours, before=f"jarfs mount base17.jar mnt; {ours}", after=UNMOUNT)
    return Race(f"{name}, second pass", warm, "on disk", Run(disk, before=disk), 1 / 1.2)


def emptied(command: str) -> Run:
    """A command that fills `out`, on a disk with nothing left to write."""
    return Run(command, before="rm -rf out; mkdir out; sync", after="rm -rf out")


KRAKATAU = Run("krakatau-peer base17.jar | grep -cF 'Method java/lang/System arraycopy '")
JAVAP_ALL = Run(
    "sed 's,^,jar:file:base17.jar!/,' names17.txt | xargs -s 2000000 jdk17/bin/javap -p -v"
    " | grep -cE '// Method (java/lang/System.)?arraycopy:\\(Ljava/lang/Object;ILjava/lang/O'",
    is_slow=True,
)
GREP_TREE = cold("base17.jar", f"grep {COUNT_CALLS}")
ONE_METHOD = "grep -c getNode mnt/{}java/util/HashMap/get,Object.method"
JAVAP_ONE = Run(
    "jdk17/bin/javap -c 'jar:file:base17.jar!/java/util/HashMap.class'"
    " | sed -n '/ get(java.lang.Object)/,/^$/p' | grep -c getNode"
)

SEARCH = [
    Race("`jarfs cat`, piped to grep", Run(f"jarfs cat base17.jar | grep -cF {CALL}"),
         "Krakatau", KRAKATAU, 3),
    Race("`--flat`, cold `grep -r`", cold("--flat base17.jar", f"grep {COUNT_CALLS}"),
         "Krakatau", KRAKATAU, 2),
    Race("cold `grep -r`", GREP_TREE, "`javap -p -v`", JAVAP_ALL, 8),
    Race("cold `grep -r`", GREP_TREE, "fuse-zip",
         Run(f"fuse-zip -r tree17.zip mnt; grep {COUNT_CALLS}", after=UNMOUNT), 4),
    second_pass("`grep -r`", f"grep -rhF {CALL} {{}} | wc -l"),
    second_pass("`rg`", f"rg --no-ignore-parent -F {CALL} {{}} | wc -l"),
    second_pass("`find`", "find {} -name '*.method' | wc -l"),
    Race("`export`", emptied("jarfs export base17.jar out; ls out/java/util/HashMap"),
         "`unzip`", emptied("unzip -q tree17.zip -d out; ls out/java/util/HashMap"), 1.5),
]  # fmt: skip

START = [
    Race("mount, then one method", cold("base17.jar", ONE_METHOD.format("")),
         "`javap -c`", JAVAP_ONE, 15),
    Race("mount alone", cold("base17.jar", "test -d mnt/java && echo up"), "fuse-zip",
         Run("fuse-zip -r base17.jar mnt; test -d mnt/java && echo up", after=UNMOUNT), 2),
    Race("mount a JDK, then one method",
         Run(f"ulimit -n 256; {cold('jdk17', ONE_METHOD.format('java.base/')).command}",
             after=UNMOUNT),
         "`javap -c`", JAVAP_ONE, 4),
    Race("mount 2,000 jars, then one method",
         Run("ulimit -n 256; jarfs mount repository mnt; grep -c ' absent()'"
             " mnt/guava-1234/com/google/common/base/Optional/absent.method", after=UNMOUNT),
         "`javap -c`", JAVAP_ONE, 4),
]  # fmt: skip

DIFF = "diff -ru mnt/old mnt/new | wc -l"
COMPARE = "`--changes` of `java.base` 21 and 25, then `diff -ru`"
COMPARE_BASE = cold("--changes base21.jar base25.jar", DIFF)
KRAKATAU_DIFF = (
    "Krakatau's file per class and `diff -r`",
    emptied(
        "krakatau-peer base21.jar out/a & krakatau-peer base25.jar out/b; wait;"
        " diff -ru out/a out/b | wc -l"
    ),
)
# A peer's diff is mostly noise, so it cannot agree with ours.
SCALE = [
    Race(COMPARE, COMPARE_BASE, "Krakatau's two listings and `diff`",
         Run("diff -u <(krakatau-peer base21.jar) <(krakatau-peer base25.jar) | wc -l",
             is_slow=True),
         10, must_agree=False),
    Race(COMPARE, COMPARE_BASE, *KRAKATAU_DIFF, None, must_agree=False),
    Race("`jarfs diff` of `java.base` 21 and 25",
         Run("jarfs diff base21.jar base25.jar 2>/dev/null | wc -l"), *KRAKATAU_DIFF, 3,
         must_agree=False),
    Race("a jar with 10 times the classes, cold `grep -r`",
         cold("tenfold.jar", f"echo $(($(grep {COUNT_CALLS}) / 10))"), "the small jar",
         GREP_TREE, 1 / 12),
]  # fmt: skip

LOG_FACTORY = "org/apache/commons/logging/LogFactory"
READ_OBJECT = "java.io.ObjectInputStream.readObject"


def refs(options: str) -> Run:
    """The number of lines that `refs` of one method prints for Spark's jars."""
    return Run(f"jarfs refs --jdk jdk17 {options} spark351 {READ_OBJECT} 2>/dev/null | wc -l")


# grep finds only the name in a pool, so its count cannot agree with ours.
QUESTIONS = [
    Race("`which` of one class, Spark's jars",
         Run(f"jarfs which --jdk jdk17 spark351 {LOG_FACTORY} | wc -l"), "a loop of `unzip -l`",
         Run(f"for jar in spark351/*.jar; do unzip -l $jar; done | grep -c ' {LOG_FACTORY}.class'"),
         5),
    Race("`refs` of one method, Spark's jars", refs(""), "`unzip -p` piped to grep",
         Run("unzip -p 'spark351/*.jar' 2>/dev/null | grep -acF readObject"), 3, must_agree=False),
    Race("`refs --depth 5`, Spark's jars", refs("--depth 5"), "`refs`", refs(""), 1 / 2,
         must_agree=False),
    Race("mount alone with `--show refs`, Spark's jars",
         cold("--show refs spark351", "echo up"), "without it", cold("spark351", "echo up"), None),
]  # fmt: skip

LINKAGE = [
    # jdeps lists what each class uses, and we find nothing amiss, so the outputs cannot agree.
    Race("`jarfs check` of `java.base`", Run("jarfs check base17.jar"), "`jdeps -v`",
         Run("jdk17/bin/jdeps -v base17.jar >/dev/null"), 3, must_agree=False),
]  # fmt: skip

# Of the changed method files, those whose descriptor stayed.
SAME_DESCRIPTOR = (
    "diff -r -U0 mnt/old mnt/new | awk '/^diff /{ is = /[.]method\"?$/; n += is }"
    ' is && /^-  descriptor: /{ n-- } END { print n, "methods differ" }\''
)
WALK = "grep -rlF arraycopy mnt >/dev/null || true"

# The server's user and system time, then grep's, from the kernel's counters.
PROCESSOR_TIME = (
    f"""TIMEFORMAT='grep %U s + %S s'; {{ time grep {COUNT_CALLS} >/dev/null; }} 2>&1"""
    " | tr '\\n' ';';"
    f""" awk '{{ printf " jarfs %.2f s + %.2f s", $14 / 100, $15 / 100 }}' {SERVER}/stat"""
)

FIGURES = [
    Figure("`--flat`, cold `grep -r`: user + system time",
           cold("--flat base17.jar", PROCESSOR_TIME)),
    Figure("`--flat`, `grep -r`, second pass",
           Run(f"grep {COUNT_CALLS} >/dev/null",
               before=f"jarfs mount --flat base17.jar mnt; {WALK}", after=UNMOUNT)),
    Figure("`--changes` of `java.base` 21 and 25",
           cold("--changes base21.jar base25.jar", SAME_DESCRIPTOR, is_slow=True)),
    Figure("`--changes` of JDK 21 and 25, then `diff -ru`",
           cold("--changes jdk21 jdk25", f"{DIFF} >/dev/null; {PEAK_MEMORY}")),
    *(Figure(f"cold `find`, `{source}`",
             cold(source, f"find mnt >/dev/null; {PEAK_MEMORY}", is_slow=True))
      for source in ("jdk25", "--cache-size 32M jdk25")),
    *(Figure(f"cold `grep -r`, `{source}`", cold(source, f"{WALK}; {PEAK_MEMORY}", is_slow=True))
      for source in ("jdk25", "--cache-size 32M jdk25", "tenfold.jar",
                     "--cache-size 32M tenfold.jar")),
    *(Figure(f"`refs --depth {depth}`, Spark's jars",
             Run(f"/usr/bin/time -f %M -o peak {refs(f'--depth {depth}').command} >/dev/null;"
                 """ awk '{ printf "%d MiB", $1 / 1024 }' peak"""))
      for depth in (1, 5)),
    Figure("an idle mount, for 5 s",
           Run(f"""ticks() {{ awk '{{ print $14 + $15 }}' {SERVER}/stat; }};"""
               ' before=$(ticks); sleep 5; echo "$(($(ticks) - before)) ticks of CPU"',
               before=f"jarfs mount base17.jar mnt; {WALK}; sleep 1", after=UNMOUNT, is_slow=True)),
]  # fmt: skip

OTHER_INPUTS = ("demo.jar", "guava.jar", "scala.jar", "nested.jar", "compressed", "wide.jar",
                "package.jar")  # fmt: skip
OTHER_OPTIONS = ("--flat", "--view diff", "--view api", "--view classes", "--strip lines,locals")

OTHERS = [
    *(Figure(f"`cat {source}`", Run(f"jarfs cat {source} >/dev/null")) for source in OTHER_INPUTS),
    *(Figure(f"cold `grep -r`, `{source}`", cold(source, WALK, is_slow=source == "package.jar"))
      for source in OTHER_INPUTS),
    *(Figure(f"`export {source}`",
             replace(emptied(f"jarfs export {source} out"), is_slow=source == "package.jar"))
      for source in OTHER_INPUTS),
    *(Figure(f"`cat {options}`", Run(f"jarfs cat {options} base25.jar >/dev/null"))
      for options in OTHER_OPTIONS[1:]),
    *(Figure(f"cold `grep -r`, `{options}`", cold(f"{options} base25.jar", WALK))
      for options in OTHER_OPTIONS),
    Figure("cold `grep -r`, `--sources jdk21`", cold("--sources jdk21", WALK, is_slow=True)),
    *(Figure(f"cold `{command}`", cold("base25.jar", f"{command} mnt >/dev/null"))
      for command in ("ls -lR", "du -s", "find", "rg --no-ignore-parent -l arraycopy")),
    Figure("four cold `grep -r` at once",
           cold("base25.jar", f"for n in 1 2 3 4; do {{ {WALK}; }} & done; wait")),
    Figure("a 1 GiB resource through a mount",
           cold("large.jar", f"cat mnt/large.txt >/dev/null; {PEAK_MEMORY}", is_slow=True)),
    Figure("a 1 GiB resource, `unzip -p`", Run("unzip -p large.jar >/dev/null", is_slow=True)),
]  # fmt: skip

RACES = {
    "search": SEARCH,
    "start": START,
    "scale": SCALE,
    "questions": QUESTIONS,
    "linkage": LINKAGE,
}
SOLOS = {"figures": FIGURES, "others": OTHERS}
