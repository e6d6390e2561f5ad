"""python -m tests.fuzz.fault_injection GUARD: checks that the fuzzer detects the omission of that kind of guard."""

import sys

from jsvm.ir import ops
from jsvm.ir.attributes import GuardKind
from jsvm.ir.builder import Builder
from jsvm.ir.graph import make_bool

from .campaign import compare_with_node, generate_batches
from .engines import BUILDS, preload_compiler
from .generator import THEMES, get_seeds

# The speculation that each guard checks, and the theme to search.
GUARDS = {
    "overflow": (GuardKind.OVERFLOW, ""),
    "negative-zero": (GuardKind.NEGATIVE_ZERO, ""),
    "bounds": (GuardKind.BOUNDS, "typed"),
}
_MAX_PROGRAMS = 300
_BATCH_SIZE = 25


def omit_guard(speculation):
    emit = Builder.emit

    def emit_unguarded(builder, op, *args, **options):
        is_omitted = op is ops.GUARD and options["attr"] == speculation
        return emit(builder, op, *((args[0], make_bool(True)) if is_omitted else args), **options)

    Builder.emit = emit_unguarded
    return lambda: setattr(Builder, "emit", emit)


def main(name):
    speculation, theme = GUARDS[name]
    builds = [BUILDS["O2"]]
    preload_compiler()
    restore = omit_guard(speculation)
    for number, programs in enumerate(
        generate_batches(get_seeds(0, _MAX_PROGRAMS, THEMES.index(theme)), _BATCH_SIZE), 1
    ):
        if failure := compare_with_node(programs, builds):
            restore()
            if compare_with_node(programs, builds):
                sys.exit("these programs fail with the guard too")
            print(f"caught in batch {number}: {failure.kind}\n{failure.detail}")
            return
    sys.exit(f"missed by {_MAX_PROGRAMS} programs")


if __name__ == "__main__":
    main(*sys.argv[1:])
