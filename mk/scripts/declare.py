"""Usage: cc -E -dD HEADERS | declare.py MODULE.py

Writes the module from which cffi learns the library's types and functions, so that none of them is
written a second time in Python.
"""

import re
import sys
from pathlib import Path

import cffi


def our_lines(preprocessed: str) -> str:
    """Leaves out the system's headers, whose types cffi knows by itself."""
    pieces = re.split(r'^# \d+ "(.*)".*\n', preprocessed, flags=re.MULTILINE)
    files_and_texts = zip(pieces[1::2], pieces[2::2], strict=True)
    return "".join(text for file, text in files_and_texts if not file.startswith(("/", "<")))


def declarations(source: str) -> str:
    """Leaves out what cffi refuses: inline functions, attributes and macros that are no integer."""
    for refused in (
        r"^static inline.*?^}",
        r"__attribute__\(\(.*?\)\)+",
        r"^#(?!define \w+ \d+$).*?$",
    ):
        source = re.sub(refused, "", source, flags=re.MULTILINE | re.DOTALL)
    return source


def main() -> None:
    module = Path(sys.argv[1])
    builder = cffi.FFI()
    builder.cdef(declarations(our_lines(sys.stdin.read())))
    builder.set_source(f"fieldcheck.{module.stem}", None)
    module.unlink(missing_ok=True)  # cffi leaves an equal file untouched, and make would run again
    builder.emit_python_code(str(module))


if __name__ == "__main__":
    main()
