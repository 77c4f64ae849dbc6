"""The facts in jarfs's listing of one class, made with `--show offsets`."""

import re
from collections import defaultdict

from .facts import Facts, indent, parts, unescape

INSTRUCTION = re.compile(r"(?:(\d+): )?(?:@(\d+) (.*)|\.line (\d+))$")
JUMP = re.compile(r"(if\w*|goto|jsr) (\d+)$")
SWITCH_ROW = re.compile(r"(-?\d+|default): (\d+)$")


def offsets_of_labels(lines: list[str]) -> defaultdict[str, str]:
    """A label stands on its instruction or on a `.line` before it. The one at the end is unseen."""
    offsets: defaultdict[str, str] = defaultdict(lambda: "end")
    label = None
    for match in filter(None, (INSTRUCTION.match(line.strip(" ")) for line in lines)):
        label = match[1] or label
        if match[2] and label:
            offsets[label], label = match[2], None
    return offsets


class Reader:
    """Goes through the lines of one member, or of the class's attributes."""

    def __init__(self, facts: Facts, member: str, lines: list[str]) -> None:
        self.facts, self.member = facts, member
        self.offsets = offsets_of_labels(lines)
        self.section = self.parameter = ""
        self.in_switch = False
        # The lines and frames that wait for the offset of their instruction.
        self.waiting: list[tuple[str, str]] = []

    def add(self, topic: str, fact: str) -> None:
        """Notes a fact about the member."""
        self.facts[self.member, topic].append(unescape(fact))

    def resolve(self, prefix: str, text: str) -> str:
        """Puts an offset in the place of each label that follows the pattern `prefix`."""
        return re.sub(rf"({prefix})(\d+)", lambda it: it[1] + self.offsets[it[2]], text)

    def instruction(self, offset: str, text: str) -> None:
        """Notes an instruction, and what stood before it."""
        for topic, fact in self.waiting:
            self.add(topic, offset + fact)
        self.waiting = []
        self.in_switch = text.endswith("switch {")
        if jump := JUMP.match(text):
            text = f"{jump[1]} {self.offsets[jump[2]]}"
        text = re.sub(r"^(\w+ \d+) /\* .* \*/", r"\1", text)
        self.add("code", f"{offset} {text}")

    def code(self, line: str, text: str) -> None:
        """A line among the instructions."""
        if self.in_switch and (row := SWITCH_ROW.match(text)):
            self.add("code", f"{row[1]}: {self.offsets[row[2]]}")
        elif indent(line) >= 14:
            self.facts[self.member, "code"][-1] += " | " + unescape(text)
        elif match := INSTRUCTION.match(text):
            if match[4]:
                self.waiting.append(("lines", f" {match[4]}"))
            else:
                self.instruction(match[2], match[3])
        elif text.startswith("StackMap "):
            self.waiting.append(("frames", self.resolve("uninitialized ", text.partition(":")[2])))
        elif text.startswith("stack="):
            self.add("code", text)

    def row(self, line: str, text: str) -> None:
        """A line inside a section."""
        if self.section == "Code":
            self.code(line, text)
        elif self.section == "Exception table" and text[0].isdigit():
            *labels, caught = text.split(maxsplit=3)
            self.add("handlers", " ".join([*(self.offsets[label] for label in labels), caught]))
        elif self.section.startswith("LocalVariable") and text[0].isdigit():
            start, end, slot, name, spelled = re.findall(r"(\S+) +(\S+) +(\d+) +(.*?)  (.*)", text)[
                0
            ]
            self.add("locals", f"{self.offsets[start]} {self.offsets[end]} {slot} {name} {spelled}")
        elif "Annotations" in self.section and text.startswith("parameter "):
            self.parameter = text
        elif "TypeAnnotations" in self.section:
            self.add(self.section, self.resolve(r"\b(?:at|start|end)=", text))
        elif "Annotations" in self.section:
            self.add(self.section, self.parameter + text)

    def line(self, line: str) -> None:
        """Any line but the declaration."""
        text = line.strip(" ")
        heading = re.match(r"(?!StackMap )([A-Z][\w ]+|descriptor|flags):(.*)", text)
        if not heading or indent(line) >= 14:
            self.row(line, text)
            return
        self.section, self.parameter, rest = heading[1], "", heading[2][1:]
        if self.section in ("descriptor", "flags", "AnnotationDefault"):
            self.add(self.section, rest)
        elif self.section == "ConstantValue":
            self.add("constant", rest)


def read(text: str) -> Facts:
    """The facts of one class."""
    facts: Facts = defaultdict(list)
    for name, lines in parts(text).items():
        reader = Reader(facts, name, lines)
        for line in filter(None, lines):
            reader.line(line)
    return facts
