"""The jobs, in groups. A cold job includes its mount; no job includes its unmount."""

from dataclasses import replace

from .timing import WORK, Figure, Race, Run, with_binary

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


def peak_memory(command: str) -> str:
    """Runs a command or a pipeline for the peak memory of its first process.

    The status 1 is no error, since `diff` and `check` end with it when they find something.
    """
    return (
        f"/usr/bin/time -qf %M -o peak {command} >/dev/null || [ $? = 1 ];"
        """ awk '{ printf "%d MiB", $1 / 1024 }' peak"""
    )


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
         "Krakatau", KRAKATAU, 3.5),
    Race("`--flat`, cold `grep -r`", cold("--flat base17.jar", f"grep {COUNT_CALLS}"),
         "Krakatau", KRAKATAU, 2.2),
    Race("cold `grep -r`", GREP_TREE, "`javap -p -v`", JAVAP_ALL, 10),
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
FIND_IN_SPARK = cold("spark351", "find mnt -name '*.method' | wc -l")
# A peer's diff is mostly noise, so it cannot agree with ours.
SCALE = [
    Race(COMPARE, COMPARE_BASE, *KRAKATAU_DIFF, None, must_agree=False),
    Race("`jarfs diff` of `java.base` 21 and 25",
         Run("jarfs diff base21.jar base25.jar 2>/dev/null | wc -l"), *KRAKATAU_DIFF, 3,
         must_agree=False),
    Race("a jar with 10 times the classes, cold `grep -r`",
         cold("tenfold.jar", f"echo $(($(grep {COUNT_CALLS}) / 10))"), "the small jar",
         GREP_TREE, 1 / 12),
    Race("cold `find`, Spark's jars", FIND_IN_SPARK, "jarfs 0.1.0",
         with_binary(FIND_IN_SPARK, WORK / "peer/0.1.0/bin"), 2),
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

JCDC_BASE = "jcdc -o out base17.jar >/dev/null 2>&1"
# Procyon uses one thread. It is fastest as a process for each core, with the quick compiler alone.
PROCYON = (
    "CLASSPATH=guava.jar JAVA_TOOL_OPTIONS='-XX:TieredStopAtLevel=1 -XX:+UseParallelGC'"
    " xargs -P $(nproc) -n $(($(wc -l <guava-types.txt) / $(nproc) + 1))"
    " procyon -o out <guava-types.txt >/dev/null 2>&1"
)
COUNT_HASH_FILES = "ls out/com/google/common/hash/[A-Z]*.java | wc -l"
COUNT_ZIP_FILES = "ls out/java/util/zip/*.java | wc -l"
STRINGS = "com/google/common/base/Strings"
COUNT_FILES_THAT_CALL = "grep -rlF 'System.getSecurityManager(' {} | wc -l"

JAVA = [
    Race("`export --view java` of `java.base`",
         emptied(f"jarfs export --view java base17.jar out; {COUNT_ZIP_FILES}"),
         "jcdc", emptied(f"{JCDC_BASE}; {COUNT_ZIP_FILES}"), 4),
    Race("`export --view java` of Guava",
         emptied(f"jarfs export --view java --jdk jdk17 guava.jar out; {COUNT_HASH_FILES}"),
         "Procyon", replace(emptied(f"{PROCYON}; {COUNT_HASH_FILES}"), is_slow=True), 100),
    # jcdc cannot take one class from a jar, so it finds the jar already unpacked. It also leaves
    # out the nested classes of a single class, so this one has none.
    Race("`cat --view java` of one class, with the JDK",
         Run(f"jarfs cat --view java --jdk jdk17 guava.jar {STRINGS} | grep -c public"), "jcdc",
         Run(f"jcdc -cp jdk17/jmods/java.base.jmod guava-classes/{STRINGS}.class"
             " | grep -c public"), 3),
    Race("`--view java`, cold `grep -r`",
         cold("--view java base17.jar", COUNT_FILES_THAT_CALL.format("mnt")), "jcdc, then grep",
         emptied(f"{JCDC_BASE}; {COUNT_FILES_THAT_CALL.format('out')}"), 3),
    # Two decompilers write different text, so their diffs cannot agree.
    Race("`jarfs diff --view java` of `java.base` 21 and 25",
         Run("jarfs diff --view java base21.jar base25.jar 2>/dev/null | wc -l"),
         "jcdc twice and `diff -r`",
         emptied("{ jcdc -o out/a base21.jar & jcdc -o out/b base25.jar; wait; } >/dev/null 2>&1;"
                 " diff -ru out/a out/b | wc -l"), 5, must_agree=False),
]  # fmt: skip


def tenfold(name: str, command: str, *, after: str = "") -> Race:
    """A command on input 30 against input 3. It must print ten times as many lines."""
    lines = f"{{{{ {command}; }}}} 2>/dev/null | wc -l"
    large, small = f"echo $(($({lines.format(30)}) / 10))", lines.format(3)
    return Race(
        f"10 times the classes, {name}",
        Run(large, after=after),
        "the small jar",
        Run(small, after=after),
        1 / 12,
    )


VERSIONS = "copies{0}.jar edited{0}.jar"
TENFOLD = [
    tenfold("`cat --view java`", "jarfs cat --view java --jdk jdk17 copies{0}.jar | grep ^package"),
    tenfold("`--view java`, cold `grep -r`",
            "jarfs mount --view java --jdk jdk17 copies{0}.jar mnt; grep -rF checkNotNull mnt",
            after=UNMOUNT),
    tenfold("`cat --view java` of one source file",
            "jarfs cat --view java --jdk jdk17 nest{0}.jar | grep 'static class'"),
    tenfold("`diff --view java`", f"jarfs diff --view java --jdk jdk17 {VERSIONS} | grep ^diff"),
    tenfold("`diff`", f"jarfs diff {VERSIONS} | grep ^diff"),
    tenfold("`diff --breaking`", f"jarfs diff --breaking --jdk jdk17 {VERSIONS}"),
    tenfold("`which`", "jarfs which --jdk jdk17 copies{0}.jar:edited{0}.jar"),
    tenfold("`refs`", "jarfs refs --jdk jdk17 copies{0}.jar java.util.Iterator.next"),
    tenfold("`check`", "jarfs check --jdk jdk17 edited{0}.jar"),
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
             Run(peak_memory(refs(f"--depth {depth}").command)))
      for depth in (1, 5)),
    Figure("cold `grep -r`, `--show refs` of Spark's Catalyst",
           cold("--show refs --jdk jdk17 spark351/spark-catalyst_2.12-3.5.1.jar",
                f"{WALK}; {PEAK_MEMORY}", is_slow=True)),
    Figure("cold `find`, Spark's jars",
           cold("spark351", f"find mnt >/dev/null; {PEAK_MEMORY}", is_slow=True)),
    Figure("`export --view java` of `java.base`",
           emptied(peak_memory("jarfs export --view java base17.jar out"))),
    Figure("`cat --view java --cache-size 32M`, 30 copies of Guava",
           Run(peak_memory("jarfs cat --view java --jdk jdk17 --cache-size 32M copies30.jar"),
               is_slow=True)),
    *(Figure(f"`{command}`, 30 copies of Guava",
             Run(peak_memory(f"jarfs {command} --jdk jdk17 {sources}"), is_slow=True))
      for command, sources in (("diff --view java --cache-size 32M", VERSIONS.format(30)),
                               ("diff --breaking", VERSIONS.format(30)),
                               ("which", "copies30.jar:edited30.jar"),
                               ("check", "edited30.jar"))),
    Figure("an idle mount, for 5 s",
           Run(f"""ticks() {{ awk '{{ print $14 + $15 }}' {SERVER}/stat; }};"""
               ' before=$(ticks); sleep 5; echo "$(($(ticks) - before)) ticks of CPU"',
               before=f"jarfs mount base17.jar mnt; {WALK}; sleep 1", after=UNMOUNT, is_slow=True)),
]  # fmt: skip

# The parts of a job that no faster lister or decompiler could leave out.
FLOORS = [
    Figure("the finished text of `java.base`, piped to grep",
           Run(f"cat out | grep -cF {CALL}", before="jarfs cat base17.jar >out", after="rm out")),
    Figure("`cat --view classes` of `java.base`",
           Run("jarfs cat --view classes base17.jar >/dev/null")),
    Figure("`export --view classes` of Guava",
           emptied("jarfs export --view classes guava.jar out")),
    Figure("`check` of Guava", Run("jarfs check --jdk jdk17 guava.jar >/dev/null || [ $? = 1 ]")),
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
    "java": JAVA,
    "tenfold": TENFOLD,
}
SOLOS = {"figures": FIGURES, "floors": FLOORS, "others": OTHERS}
