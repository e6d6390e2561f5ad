"""The pass manager: what a pass is, how a schedule of passes is written, and how one runs on a function."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, final

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.graph import Block, Function, Instr, Tier
from jsvm.ir.memory import Data
from jsvm.ir.verify import verify
from jsvm.opt.analysis.effects import Effects
from jsvm.opt.analysis.frequency import Frequency
from jsvm.opt.interprocedural.inline import Inliner
from jsvm.syntax.source import Span


class Settings(NamedTuple):
    level: int = 2
    for_size: bool = False
    verify: bool = False
    observer: Callable[[str, Function], None] | None = None  # Called after each pass, with the pass's name.
    extra_passes: Sequence[Callable[[Function], object]] = ()  # Run on each function after inlining.
    disabled_passes: Collection[str] = ()
    is_interruptible: bool = False


@final
class ProgramContext:
    """What the passes share across functions."""

    def __init__(self, settings: Settings, core: CoreLibrary) -> None:
        self.settings = settings
        self.core = core
        self.effects = Effects()
        self.inliner = Inliner()
        self.live_statics: Collection[Data | Function] = ()
        self.remarks: list[tuple[Span, str]] = []
        self.vector_candidates: dict[Block, Span] = {}


@final
class Context:
    """One function, and what the passes of one schedule hand on to each other."""

    def __init__(self, function: Function, program: ProgramContext, frequency: Frequency) -> None:
        self.function = function
        self.program = program
        self.effects = program.effects
        self.frequency = frequency
        self.is_in_large_package = False  # If so, code may grow only where it probably runs often.
        self.hot_blocks: Collection[Block] = ()
        self.outlined: list[Function] = []
        self.fallback: Function | None = None
        self.body_before_recursion: list[Block] = []  # Set if a pure function has been inlined into itself.
        self.checkpoints_before_loops: dict[Block, Instr] = {}


class Pass(NamedTuple):
    """`transform` returns a true value if it changed the function, wherever a `When` depends on that."""

    name: str
    transform: Callable[[Context], object]
    is_required: bool = False  # The output would be wrong without it, so it can't be disabled.
    result_tier: Tier = Tier.TYPED


class When(NamedTuple):
    """Runs `steps` while `condition` holds, at most `max_rounds` times. A pass holds if it changes the function."""

    condition: Pass | Callable[[Context], object]
    steps: Schedule
    max_rounds: int = 1


type Schedule = Sequence[Pass | When]


def run_schedule(schedule: Schedule, context: Context) -> None:
    for step in schedule:
        if isinstance(step, Pass):
            run_pass(step, context)
            continue
        condition = step.condition
        for _ in range(step.max_rounds):
            if not (run_pass(condition, context) if isinstance(condition, Pass) else condition(context)):
                break
            run_schedule(step.steps, context)


def run_pass(step: Pass, context: Context) -> bool:
    settings = context.program.settings
    if step.name in settings.disabled_passes and not step.is_required:
        return False
    is_changed = bool(step.transform(context))
    if settings.verify:
        verify(context.function, step.name, step.result_tier)
    if settings.observer is not None:
        settings.observer(step.name, context.function)
    return is_changed


def list_passes(schedule: Schedule) -> Iterator[Pass]:
    for step in schedule:
        if isinstance(step, Pass):
            yield step
        else:
            yield from list_passes([step.condition, *step.steps] if isinstance(step.condition, Pass) else step.steps)
