"""Has pip's build call the Makefile. See docs/python.md."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._stage = tempfile.TemporaryDirectory()
        if version == "editable":  # pyproject.toml puts this folder on the path
            self._make("python", "BUILD=build")
        else:
            self._make("stage-python", f"STAGE={self._stage.name}")
            build_data["force_include"][f"{self._stage.name}/fieldcheck"] = "fieldcheck"
        # The library does not link to Python, so one wheel serves every version.
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._stage.cleanup()

    def _make(self, *arguments: str) -> None:
        """A failure ends without a traceback, so that the line to type is the last that is read."""
        if not shutil.which("make"):
            sys.exit("make is missing. Type this, then try again:\n    sudo apt-get install make")
        command = ["make", *arguments, f"PYTHON={sys.executable}", "APT=0", "MPI=0"]
        # Only a make at the top uses every core, and pip may itself have been started by one.
        environment = {name: value for name, value in os.environ.items() if name != "MAKELEVEL"}
        if status := subprocess.run(command, cwd=self.root, env=environment).returncode:
            sys.exit(status)
