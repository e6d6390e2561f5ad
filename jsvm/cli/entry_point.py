"""The entry point of the `jsvm` command."""

import gc
import os
import sys
from typing import NoReturn

from jsvm.cli.process import run_and_exit
lazy from jsvm.cli.arguments import parse_arguments
lazy from jsvm.cli.commands import COMMANDS
lazy from jsvm.cli.repl.prompt import interact


def main() -> NoReturn:
    gc.disable()
    sys.set_lazy_imports("all")  # A build uses few of the modules that its own modules import.
    # A stream that the caller closed is None, and the next file to be opened would take its number.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    run_and_exit(_dispatch)


def _dispatch() -> int:
    try:
        arguments = parse_arguments(sys.argv[1:])
    except SystemExit:  # After --help or --version.
        return 0
    if arguments.command == "repl":
        return interact()
    return COMMANDS[arguments.command](arguments)
