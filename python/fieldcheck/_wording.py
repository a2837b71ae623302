"""Rewrites the library's advice, which names the command's flags, to name our keywords."""

import re
from collections.abc import Callable

_WORD = r"[\w+-]+(?:\.\d[\w+-]*)?"
_KEYWORD_OF = {"for": "code"}


def _value(text: str) -> str:
    """A flag's argument as Python has it. Capitals stand for the user's own value."""
    items = [
        item if re.fullmatch(r"[-+\d.e]+|[A-Z]+", item) else f'"{item}"' for item in text.split(",")
    ]
    return items[0] if len(items) == 1 else f"({', '.join(items)})"


def _keyword(flag: str) -> str:
    return _KEYWORD_OF.get(flag, flag).replace("-", "_")


def _with_value(found: re.Match[str]) -> str:
    return f"{_keyword(found[1])}={_value(found[2])}"


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # The places in a case that was never a file.
    (r"^(?:the arrays|the keywords|--set \w+=.*?)(?::\d+)?: ", ""),
    (r"^--set: ", ""),
    (r", system\.file, .*", ")"),
    (r" \(in a case, [^)]*\)", ""),
    (r"`fieldcheck (\w+) --slab auto`", r'`fieldcheck.\1` with slab="auto"'),
    (r"`fieldcheck (\w+)`", r"`fieldcheck.\1`"),
    (r"--lennard-jones TYPE:EPSILON:SIGMA(,\.\.\.)?", "lennard_jones={TYPE: (EPSILON, SIGMA)}"),
    (r"--lennard-jones EPSILON:SIGMA", "lennard_jones=(EPSILON, SIGMA)"),
    (r"--units real, (.*) or reduced", r"units= one of real, \1 or reduced"),
    (r"(add up, as in|they are with) --forces", r"\1 fieldcheck.read's --forces"),
    (rf"--tip4p ({_WORD}(?:,{_WORD})+)", r'tip4p="\1" in fieldcheck.read'),
    (r'--atom-style (?=")', "atom_style="),
    (r"needs a cell \(in XYZ, a Lattice\)", "needs a `cell`, with `pbc`,"),
    (r"--all\b", "all=True"),
    (rf"(?<= )--set (\w+)=({_WORD}) --set (\w+)=({_WORD})", r"--set \1=\2, --set \3=\4"),
    (rf"--set (\w+)=({_WORD})", _with_value),
    (r"--set\b", "a keyword"),
    # A flag's argument is a list, a number, a placeholder or one of a few words.
    (rf"--([a-z-]+) ({_WORD}(?:,{_WORD})+|\d[\d.e+-]*(?<!\.)|[A-Z]+\b|auto\b)", _with_value),
    (r"(?<=try )--(units) (\w+)", _with_value),
    (r"--(mixing) (geometric)", _with_value),
    (r"--(exclude) (constraint|body|angle|dihedral|special_pair)", _with_value),
    (r"--(for) (lammps|gromacs|hoomd|espresso|openmm)", _with_value),
    (r"(?<![^\s(])--([a-z][a-z-]*)", lambda found: f"`{_keyword(found[1])}`"),
]

# Arrays have no file to take bonds or columns from.
_RULES_FOR_ARRAYS: list[tuple[str, str]] = [
    (r"it has no charges: write them too .*", "charges are needed; for another force, give method"),
    (r"(power 6 needs each particle's C), .*", r"\1: give them as charges, or give lennard_jones"),
    (r"name a file that has them with --topology", "give them as `bonds`"),
    (r"bonds with --topology", "bonds with --bonds"),
    (r"digits that the file keeps", "digits that the arrays keep"),
]


def with_keywords(text: str) -> str:
    """For `jobs`, whose keywords are the flags of `fieldcheck run`."""
    text = text.replace("--update-known writes it", "the command can write it")
    return re.sub(r"(?<![^\s(])--([a-z][a-z-]*)", lambda found: f"`{_keyword(found[1])}`", text)


def reword(text: str, of_arrays: bool = False) -> str:
    for pattern, replacement in [*(_RULES_FOR_ARRAYS if of_arrays else []), *_RULES]:
        text = re.sub(pattern, replacement, text)
    return text
