"""Spells constants and annotations from the indices that javap prints."""

import re

from .facts import unescape

KEYWORDS = dict(
    zip("BCDFIJSZV", "byte char double float int long short boolean void".split(), strict=True)
)
HANDLES = (
    "getfield getstatic putfield putstatic invokevirtual invokestatic invokespecial"
    " newinvokespecial invokeinterface"
).split()


def java_type(descriptor: str) -> str:
    """`int[]` for `[I`."""
    element = descriptor.lstrip("[")
    name = KEYWORDS.get(element) or element[1:-1].replace("/", ".")
    return name + "[]" * (len(descriptor) - len(element))


def class_name(internal: str) -> str:
    """What a `Class` entry names."""
    return java_type(internal) if internal.startswith("[") else internal.replace("/", ".")


class Pool:
    """The constant pool and bootstrap methods of one class."""

    def __init__(self, text: str) -> None:
        rows = re.findall(r"^ +#(\d+) = (\w+) ?(.*)$", text, re.MULTILINE)
        self.entries: dict[str, tuple[str, str]] = {
            index: (kind, rest[max(0, 18 - len(kind)) :]) for index, kind, rest in rows
        }
        table = text.partition("\nBootstrapMethods:\n")[2]
        methods = re.findall(r"^  \d+: #(\d+).*\n.*\n((?:      #.*\n)*)", table, re.MULTILINE)
        self.bootstraps = [
            [handle, *re.findall(r"^ +#(\d+)", arguments, re.MULTILINE)]
            for handle, arguments in methods
        ]

    def numbers(self, index: str) -> list[str]:
        """The numbers in an entry that refers to others."""
        return re.findall(r"\d+", self.entries[index][1].partition("//")[0])

    def mark(self, index: str) -> str:
        """What follows a static or special call."""
        return " // interface" if self.entries[index][0] == "InterfaceMethodref" else ""

    def value(self, index: str) -> str:
        """An entry as `ldc` loads it."""
        if self.entries[index][0] != "Class":
            return self.spell(index)
        name = self.spell(self.numbers(index)[0])
        return name if name.startswith("[") else f"L{name};"

    def spell(self, index: str) -> str:
        """An entry, with any bootstrap method and its arguments after bars."""
        kind, rest = self.entries[index]
        if kind == "Utf8":
            return unescape(rest)
        if kind in ("Integer", "Long", "Float", "Double"):
            return re.sub("l$", "L", rest)
        first, *others = self.numbers(index)
        if kind == "MethodHandle":
            mark = self.mark(others[0]) if first in ("6", "7") else ""
            return f"{HANDLES[int(first) - 1]} {self.spell(others[0])}{mark}"
        if kind.endswith("Dynamic"):
            site = ("dynamic " if kind == "Dynamic" else "") + self.spell(others[0])
            return f"{site} | bootstrap " + " | ".join(map(self.value, self.bootstraps[int(first)]))
        parts = [self.spell(part) for part in (first, *others)]
        if kind == "Class":
            return class_name(parts[0])
        if kind == "String":
            return f'"{parts[0]}"'
        return (":" if kind == "NameAndType" else ".").join(parts)

    def annotation(self, text: str) -> str:
        """Java syntax for `#7(#8=[s#9,s#10])`, or for one value in it."""

        def token(match: re.Match[str]) -> str:
            tag, index, constant, after = match.groups()
            if not index:
                return {"[": "{", "]": "}", ",": ", "}[match[0]]
            value = self.spell(index)
            if after in ("(", "()"):
                return "@" + java_type(value) + ("(" if after == "(" else "")
            if tag == "e":
                return f"{java_type(value)}.{self.spell(constant)}"
            if tag == "C":
                return "'" + unescape(f"\\u{int(value):04x}") + "'"
            if tag == "Z":
                return "true" if value == "1" else "false"
            if tag == "c":
                return java_type(value) + ".class"
            return {"s": f'"{value}"', "B": f"(byte){value}", "S": f"(short){value}"}.get(
                tag, value
            )

        return re.sub(r"([@\w]?)#(\d+)(?:\.#(\d+))?(\(\)|\()?|[][,]", token, text)
