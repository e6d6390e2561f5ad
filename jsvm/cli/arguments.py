"""The syntax of the command line, and its help."""

import argparse
import os
from typing import NoReturn

import jsvm
from jsvm.codegen.options import LEVELS
from jsvm.options import UsageError

KINDS = {
    "obj": "an object file, FILE.o (the default)",
    "header": "the C header for the exports",
    "static": "a static library, libNAME.a",
    "shared": "a shared library, libNAME.so",
    "exe": "an executable that runs the top-level code, NAME",
    "wheel": "a Python wheel; FILE may also be the name of an npm package",
    "tokens": "the tokens",
    "ast": "the syntax tree, as ESTree JSON",
    "ir": "jsvm's typed IR, optimised",
    "llvm": "LLVM IR, optimised",
    "bc": "LLVM bitcode, FILE.bc",
    "asm": "assembly language",
}

_USAGE = """\
jsvm FILE [options]      compile a file and what it imports
       jsvm run [options] FILE  compile in memory and run the top-level code
       jsvm check FILE...       report errors and warnings
       jsvm repl                evaluate JavaScript as it is typed"""

_EXAMPLE = """\
example:
  jsvm fibo.js                           # Wrote fibo.js.o
  clang++ main.cpp fibo.js.o && ./a.out  # main.cpp: extern "C" double fibo(double);

'jsvm run --help' and 'jsvm check --help' list their own options."""


def parse_arguments(words: list[str]) -> argparse.Namespace:
    """`command` is "compile", "run", "check" or "repl"."""
    parsers = {"run": _make_run_parser, "check": _make_check_parser, "repl": _make_repl_parser}
    if words and words[0] in parsers:
        return parsers[words[0]]().parse_intermixed_args(words[1:], argparse.Namespace(command=words[0]))
    return _make_compile_parser().parse_args(words, argparse.Namespace(command="compile"))


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str, epilog: str | None = None) -> None:
        def formatter(prog: str) -> argparse.HelpFormatter:
            return argparse.RawDescriptionHelpFormatter(prog, width=100)

        super().__init__(prog, usage, description, epilog, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise UsageError.at(None, message, f"'{self.prog} --help' lists the options")


class _ShowCMakeDirectory(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        print(os.path.join(os.path.dirname(os.path.abspath(jsvm.__file__)), "cmake"))
        parser.exit()


def _make_compile_parser() -> _Parser:
    kinds = "".join(f"  {kind:8}{meaning}\n" for kind, meaning in KINDS.items())
    parser = _Parser(
        "jsvm",
        _USAGE,
        "Compiles JavaScript to one native object file with a plain C interface.",
        f"kinds of output (text goes to standard output unless -o is given):\n{kinds}\n{_EXAMPLE}",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="JavaScript, TypeScript, or ESTree JSON if its name ends in .json")
    add("--version", action="version", version=f"jsvm {jsvm.__version__}")
    add("--cmake-dir", action=_ShowCMakeDirectory, nargs=0, help="show where CMake's find_package finds jsvm, and exit")
    add("-o", dest="output", metavar="OUT", help="where to write; - is standard output")
    add("--emit", choices=KINDS, default="obj", metavar="KIND", help="what to write (see below)")
    add("--header", metavar="PATH", help="also write the C header, at PATH")
    add("--module-map", metavar="PATH", help="also write a Clang module map for that header, as Swift needs")
    add("--prefix", default="", metavar="P", help="start every exported name with P")
    add("--instances", action="store_true", help="let the host make copies of the module, which run in parallel")
    add("--wheel-name", metavar="NAME", help="the wheel's module name (default: FILE's)")
    add("--wheel-version", metavar="V", help="the wheel's version (default: the npm package's, or 0.1.0)")
    add("--target", metavar="TRIPLE", help="the system to compile for, such as arm64-apple-ios")
    add("--cpu", metavar="NAME", help="the oldest CPU that must run the code, or 'native'")
    add("-g", dest="debug", action="store_true", help="add debug information")
    add("-MD", dest="writes_depfile", action="store_true", help="also write a depfile for Make or Ninja")
    add("-MF", dest="depfile", metavar="PATH", help="the same, at PATH")
    _add_source_options(parser)
    _add_optimiser_options(parser)
    return parser


def _make_run_parser() -> _Parser:
    parser = _Parser("jsvm run", "jsvm run [options] FILE", "Compiles in memory for this CPU, and runs the result.")
    parser.add_argument("file", metavar="FILE", help="JavaScript, TypeScript, or ESTree JSON if its name ends in .json")
    _add_source_options(parser)
    _add_optimiser_options(parser)
    return parser


def _make_check_parser() -> _Parser:
    parser = _Parser("jsvm check", "jsvm check [options] FILE...", "Reports errors and warnings, and writes no file.")
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="each is checked with what it imports")
    add("--format", choices=("text", "json"), default="text", help="JSON goes to standard output")
    _add_source_options(parser)
    add("--prefix", default="", metavar="P", help="check the exported names as starting with P")
    add("--no-exports", dest="checks_exports", action="store_false", help="the files are not meant to be called from C")
    return parser


def _make_repl_parser() -> _Parser:
    return _Parser("jsvm repl", "jsvm repl", "Evaluates JavaScript as it is typed. Ctrl-D or .exit ends it.")


def _parse_job_count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a positive integer, got '{text}'")
    return int(text)


def _parse_assignment(text: str) -> tuple[str, str]:
    name, separator, value = text.partition("=")
    if not (name and separator):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, got '{text}'")
    return name, value


def _add_source_options(parser: _Parser) -> None:
    add = parser.add_argument
    add(
        "--env",
        dest="environment",
        action="append",
        default=[],
        type=_parse_assignment,
        metavar="NAME=VALUE",
        help="set process.env.NAME",
    )
    add("-Werror", dest="warnings_are_errors", action="store_true", help="treat warnings as errors")


def _add_optimiser_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("-O", dest="level", choices=LEVELS, default="2", help="how far to optimise; s is for size (default: 2)")
    add("-j", dest="job_count", type=_parse_job_count, metavar="N", help="use N processes (default: one for each CPU)")
    add("--explain", action="store_true", help="report the checks and generic operations left in loops")
    add("--dump-after", action="append", default=[], metavar="PASS", help="print the IR after a pass, or after 'all'")
    add("--disable-pass", action="append", default=[], metavar="PASS", help="skip an optimisation pass")
    add("--time-passes", action="store_true", help="print the time that each stage and pass took")
