"""Loads the back ends of a file, for --backend FILE.py."""

import hashlib
import importlib.util
import site
import sys
import traceback
from pathlib import Path
from types import ModuleType

from fieldcheck._backend import Backend, Plugin
from fieldcheck._backend_calls import describe
from fieldcheck._errors import InputError


def _is_free(name: str, script: Path) -> bool:
    """A script that is named after a module must not take that module's place."""
    if not name.isidentifier() or name in sys.modules:
        return False
    spec = importlib.util.find_spec(name)
    return spec is None or spec.origin == str(script)


def _run(path: Path) -> ModuleType:
    """Runs the file as Python runs a script, but not under the name __main__."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror) from None
    module = ModuleType(path.stem if _is_free(path.stem, path) else "fieldcheck_script")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.resolve().parent))
    sys.argv = [str(path)]
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        ours = error.__traceback__
        traceback.print_exception(type(error), error, ours and ours.tb_next)
        raise InputError(f"it cannot be loaded: {describe(error, str(path))}") from None
    return module


def _backends_in(module: ModuleType) -> list[Backend]:
    found: dict[str, Backend] = {}
    for value in vars(module).values():
        for backend in value.layers() if isinstance(value, Backend) else []:
            other = found.setdefault(backend.method, backend)
            if other is not backend:
                raise InputError(
                    f"{other.name} and {backend.name} are both for {backend.method},"
                    " and a file may have one function for each method"
                )
    if not found:
        raise InputError('it has no function with a decorator such as @fieldcheck.backend("p3m")')
    return list(found.values())


def load(path: Path) -> Plugin:
    """Functions that share a file share a name too: the one they declare, or else the file's."""
    backends = _backends_in(_run(path.absolute()))
    declared = {backend.declared_name for backend in backends if backend.declared_name}
    if len(declared) > 1:
        raise InputError(f"a file is one back end, but it has the names {sorted(declared)}")
    names = declared or {backend.name for backend in backends}
    return Plugin(backends, names.pop() if len(names) == 1 else path.stem)


def digest_of_loaded_code(script: Path) -> str:
    """Changes with the script and with any module that has been imported.

    Installed packages are too large to read, and are known by their files' sizes and times.
    """
    installed = (sys.prefix, sys.base_prefix, site.getusersitepackages())
    # Some modules answer every attribute, or import more when they are asked for one.
    files = [
        vars(m).get("__file__") for m in list(sys.modules.values()) if isinstance(m, ModuleType)
    ]
    parts = [hashlib.sha256(script.read_bytes()).hexdigest()]
    for file in {file for file in files if isinstance(file, str) and Path(file).is_file()}:
        if file.startswith(installed) and file != str(script.absolute()):
            about = Path(file).stat()
            parts.append(f"{about.st_size} {about.st_mtime_ns}")
        else:
            parts.append(hashlib.sha256(Path(file).read_bytes()).hexdigest())
    return hashlib.sha256(" ".join(sorted(parts)).encode()).hexdigest()
