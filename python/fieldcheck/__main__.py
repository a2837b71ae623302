"""The `fieldcheck` command. See docs/commands.md."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

_PROGRAM = Path(__file__).absolute().parent / "bin" / "fieldcheck"


def main() -> NoReturn:
    """Only a command that names a script stays in Python, and pays for importing NumPy."""
    arguments = sys.argv[1:]
    is_module = Path(sys.argv[0]).name == "__main__.py"
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and so would the program
    if not any(argument.endswith(".py") for argument in arguments):
        os.execv(_PROGRAM, [str(_PROGRAM) if is_module else sys.argv[0], *arguments])

    # OpenMP reads this as it loads. A thread that spins takes a core from the script.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    from fieldcheck import _program

    typed = [sys.executable, "-m", "fieldcheck"] if is_module else [sys.argv[0]]
    sys.exit(_program.run(typed, arguments))


if __name__ == "__main__":
    main()
