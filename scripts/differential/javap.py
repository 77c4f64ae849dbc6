"""The facts in the output of `javap -p -v` for one class."""

import re
from collections import defaultdict

from .facts import Facts, parts, unescape
from .javap_pool import Pool, class_name

SWITCH_ROW = re.compile(r"(-?\d+|default): (\d+)$")
FRAME_KINDS = {"append": " // append", "full_frame": " // full"}


def instruction(pool: Pool, mnemonic: str, rest: str) -> str:
    """An instruction with its short and wide forms folded, and its constant spelled."""
    mnemonic = re.sub(r"2?_w$", "", mnemonic)
    mnemonic = re.sub(r"^([ilfda](?:load|store))_(\d)$", r"\1 \2", mnemonic)
    operands = rest.partition("//")[0].replace(",", " ").split()
    if operands and operands[0].startswith("#"):
        index = operands[0][1:]
        spelled = pool.value(index) if mnemonic == "ldc" else pool.spell(index)
        if mnemonic in ("invokestatic", "invokespecial"):
            spelled += pool.mark(index)
        operands = [spelled, *(operands[1:] if mnemonic == "multianewarray" else [])]
    return " ".join([mnemonic, *operands])


def frame_types(text: str) -> str:
    """The types in `[ int, class "[I" ]`."""
    items = [item for item in text.strip("[] ").split(", ") if item]
    return "".join(
        " " + (class_name(item[6:].strip('"')) if item.startswith("class ") else item)
        for item in items
    )


class Reader:
    """Goes through the lines after the constant pool."""

    def __init__(self, text: str) -> None:
        self.pool = Pool(text)
        self.facts: Facts = defaultdict(list)
        self.member = "class"
        self.section = ""
        self.parameter = ""
        self.last_instruction = 0
        self.frame_offset = -1
        self.frame: dict[str, str] = {}

    def add(self, topic: str, fact: str) -> None:
        """Notes a fact about the current member."""
        self.facts[self.member, topic].append(fact)

    def place(self, offset: int | str) -> str:
        """An offset, or the end of the code."""
        return "end" if int(offset) > self.last_instruction else str(offset)

    def end_frame(self) -> None:
        """Notes the frame whose lines have been read, if any."""
        frame, self.frame = self.frame, {}
        if frame:
            number, kind, *offset = re.findall(r"\w+", frame["frame_type"])
            self.frame_offset += int(frame.get("offset_delta", int(number) % 64)) + 1
            if offset:
                kind, self.frame_offset = "full_frame", int(offset[0])
            mark = f" // chop {251 - int(number)}" if kind == "chop" else FRAME_KINDS.get(kind, "")
            self.add("frames", f"{self.frame_offset}{frame_types(frame.get('locals', ''))}{mark}")
            self.add("frames", f"{self.frame_offset}{frame_types(frame.get('stack', ''))}")

    def local(self, text: str) -> None:
        """A generic signature takes the place of its variable's descriptor."""
        start, length, slot, name, spelled = re.findall(
            r"(\d+) +(\d+) +(\d+) +(.*?)   (\S.*)", text
        )[0]
        key = f"{self.place(start)} {self.place(int(start) + int(length))} {slot} {name} "
        rows = self.facts[self.member, "locals"]
        twins = [at for at, row in enumerate(rows) if row.startswith(key)]
        if twins and self.section == "LocalVariableTypeTable":
            rows[twins[0]] = key + spelled
        else:
            rows.append(key + spelled)

    def annotation(self, value: str, target: str) -> None:
        """Notes an annotation, with the target of a type annotation."""
        target = re.sub(
            r"start_pc=(\d+), length=(\d+), index",
            lambda it: f"start={it[1]}, end={self.place(int(it[1]) + int(it[2]))}, slot",
            target.replace("offset=", "at=").replace("; ", "}, {"),
        )
        self.add(self.section, self.parameter + self.pool.annotation(value) + target)

    def row(self, text: str) -> None:
        """A line inside a section."""
        if self.section == "Code" and (match := re.match(r"(\d+): ([a-z]\w*)(.*)", text)):
            self.last_instruction = int(match[1])
            self.add("code", f"{match[1]} {instruction(self.pool, match[2], match[3])}")
        elif self.section == "Code" and (SWITCH_ROW.match(text) or text.startswith("stack=")):
            self.add("code", text)
        elif self.section == "Exception table" and text[0].isdigit():
            start, end, target, caught = text.split(maxsplit=3)
            self.add("handlers", f"{start} {self.place(end)} {target} {class_name(caught)}")
        elif self.section == "LineNumberTable":
            self.add("lines", " ".join(reversed(re.findall(r"\d+", text))))
        elif self.section.startswith("LocalVariable") and text[0].isdigit():
            self.local(text)
        elif self.section.startswith("StackMap"):
            name, _, value = text.partition(" = ")
            self.frame[name] = value
        elif "Annotation" in self.section:
            if text.startswith("parameter "):
                self.parameter = text
            elif match := re.match(r"(?:\d+|default_value): ([^ :]+)(.*)", text):
                self.annotation(match[1], match[2])

    def line(self, line: str) -> None:
        """Any line inside the braces, or after them."""
        text = line.strip(" ")
        heading = re.match(r"([A-Z][\w ]+|descriptor|flags):(.*)", text)
        if heading or not text or text.startswith("frame_type"):
            self.end_frame()
        if not heading:
            if text:
                self.row(text)
            return
        self.section, self.parameter, rest = heading[1], "", heading[2].strip(" ")
        if self.section == "StackMapTable":
            self.frame_offset = -1
        elif self.section in ("descriptor", "flags"):
            self.add(self.section, rest)
        elif self.section == "ConstantValue":
            self.add("constant", self.constant(rest))

    @staticmethod
    def constant(text: str) -> str:
        """A field's value, which javap gives only spelled out."""
        kind, _, value = text.partition(" ")
        return f'"{unescape(value)}"' if kind == "String" else re.sub("l$", "L", value)


def read(text: str) -> Facts:
    """The facts of one class."""
    reader = Reader(text)
    for member, lines in parts(text).items():
        reader.member = member
        for line in [*lines, ""]:
            reader.line(line)
    return reader.facts
