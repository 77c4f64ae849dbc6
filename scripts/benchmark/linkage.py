"""The jobs of `jarfs check`."""

from .timing import Race, Run

# jdeps lists what each class uses, and we find nothing amiss, so the outputs cannot agree.
LINKAGE = [
    Race(
        "`jarfs check` of `java.base`",
        Run("jarfs check base17.jar"),
        "`jdeps -v`",
        Run("jdk17/bin/jdeps -v base17.jar >/dev/null"),
        3,
        must_agree=False,
    ),
]
