"""The other systems whose programs run on x86-64 Linux: static musl executables, and Windows ones under Wine."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from harness import TIMEOUT, build_environment, require_tool, run_command


class System(NamedTuple):
    triple: str
    c_compiler: str
    cxx_compiler: str | None
    link_flags: tuple[str, ...] = ()
    runner: tuple[str, ...] = ()
    environment: dict[str, str] | None = None

    def link(self, host, *inputs):
        """Builds an executable from a C or C++ file, in the working directory."""
        compiler = self.c_compiler if Path(host).suffix == ".c" else self.cxx_compiler
        flags = ["-O2", "-I.", "-static", "-pthread", *self.link_flags]
        run_command(require_tool(compiler), host, *inputs, *flags, "-o", "program.exe")

    def run(self, *arguments, **options):
        return run_command(*self.runner, "./program.exe", *arguments, env=self.environment, **options)


MUSL = System("x86_64-linux-musl", "musl-gcc", None)


def start_wine(prefix_directory):
    """Starts a server and Wine's services, which would otherwise restart for each program and keep its pipes open."""
    environment = {"WINEPREFIX": str(prefix_directory), "WINEDEBUG": "-all"}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    for command in [require_tool("wineserver"), "-p"], [require_tool("wine"), "wineboot"]:
        subprocess.run(command, env=build_environment(environment), timeout=TIMEOUT, check=True, **streams)
    link_flags = (f"-Wl,--stack,{8 << 20}",)  # The hosts expect a main thread's stack to be as large as on Linux.
    compilers = "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++"
    return System("x86_64-windows-gnu", *compilers, link_flags, ("wine",), environment)


def stop_wine(wine):
    run_command("wineserver", "-k", env=wine.environment)
