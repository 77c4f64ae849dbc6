"""What both sides are reduced to, and the spellings that they share."""

import re
import struct
from collections import defaultdict

# By member ("class", or a position among fields and methods) and topic, the facts in their order.
Facts = defaultdict[tuple[str, str], list[str]]

SIMPLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def unescape(text: str) -> str:
    """Undoes Java's escapes. javap prints a lone surrogate as a question mark."""

    def character(match: re.Match[str]) -> str:
        if match[1]:
            code = int(match[1], 16)
            return "?" if 0xD800 <= code < 0xE000 else chr(code)
        return SIMPLE_ESCAPES.get(match[2], match[2])

    return re.sub(r"\\(?:u([0-9a-f]{4})|(.))", character, text)


def comparable(fact: str) -> str:
    """A fact with floats as their bits, and without the spaces that javap cuts off strings."""

    def bits(match: re.Match[str]) -> str:
        try:
            return struct.pack(f">{match[2]}", float(match[1])).hex()
        except OverflowError:
            return match[0]

    # javap gives a flag that has no name without leading zeros.
    fact = re.sub(r"(?<= 0x)0+(?=\w+$)", "", fact)
    fact = re.sub(r"NaN\(0x\w+\)", "NaN", fact)
    return re.sub(r' +"', '"', re.sub(r"(-?\d+\.\d+(?:E-?\d+)?)([fd])\b", bits, fact))


def parts(text: str) -> dict[str, list[str]]:
    """The lines of each member after its declaration, and those of the class itself."""
    head, _, rest = text.partition("\n{\n")
    members, _, attributes = ("\n" + rest).partition("\n}\n")
    bodies = re.split(r"\n  \S.*", members)[1:]
    found = {str(position): body.split("\n") for position, body in enumerate(bodies)}
    # A record component's declaration ends the attribute before it.
    attributes = re.sub(r"^  \S.*;$", "Component:", attributes, flags=re.MULTILINE)
    found["class"] = re.findall(r"^  flags: .*", head, re.MULTILINE) + attributes.split("\n")
    return found


def indent(line: str) -> int:
    """The spaces before a line."""
    return len(line) - len(line.lstrip(" "))
