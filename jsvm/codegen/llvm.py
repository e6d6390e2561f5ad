"""Runs LLVM's optimiser and code generator on a module's text.

LLVM aborts the process on most errors, so every module is verified first, and `targets` validates every target.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from llvmlite import binding  # type: ignore[import-untyped]

from jsvm.codegen.options import Options, Pipeline

if TYPE_CHECKING:
    from jsvm.codegen.targets import Target
lazy from jsvm.ir.verify import InvalidIR

_SPEED = {"0": 0, "1": 1, "2": 2, "3": 3, "s": 2}
# The code generator's passes that the quick pipeline omits, by the options that disable them.
_QUICK_OMISSIONS = (
    "cgp", "lsr", "constant-hoisting", "mergeicmps", "partial-libcall-inlining", "early-taildup", "machine-licm",
    "machine-cse", "machine-sink", "postra-machine-licm", "postra-machine-sink", "copyprop",
)  # fmt: skip
_options_lock = threading.Lock()


@cache
def _initialise() -> None:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    # Otherwise the parser verifies a module that has debug information, and aborts where `verify` would raise.
    binding.set_option("jsvm", "-disable-auto-upgrade-debug-info")
    # A sum of doubles keeps its order, while the terms are computed several at a time.
    binding.set_option("jsvm", "-force-ordered-reductions")
    # A marginal estimated gain is a loss where values cross between register files on a loop's critical path.
    binding.set_option("jsvm", "-slp-threshold=4")
    # It would turn selects back into branches, assuming that they are predictable.
    binding.set_option("jsvm", "-x86-cmov-converter=false")
    # A few conditional branches are predicted far better than one indirect jump.
    binding.set_option("jsvm", "-min-jump-table-entries=100")


@cache
def _initialise_other_targets() -> None:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()


def get_host_cpu() -> tuple[str, str]:
    """This machine's CPU and its features."""
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def create_target_machine(target: Target, speed: int = 2) -> Any:
    _initialise()
    if not target.is_host_architecture:
        _initialise_other_targets()
    return binding.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu, features=target.features, opt=speed, reloc="pic", codemodel="small"
    )


@cache
def _get_shared_target_machine(target: Target, speed: int, pipeline: Pipeline) -> Any:
    """One for each pipeline, since a machine remembers its instruction selector. The JIT takes ownership of its own."""
    return create_target_machine(target, speed)


def _set_quick_options(is_quick: bool) -> None:
    binding.set_option("jsvm", f"-enable-misched={not is_quick}")
    for name in _QUICK_OMISSIONS:
        binding.set_option("jsvm", f"-disable-{name}={is_quick}")


@contextmanager
def _configure_code_generator(is_quick: bool, speed: int) -> Iterator[None]:
    """llvmlite reaches these settings only through LLVM's options, which are global."""
    with _options_lock:
        binding.set_option("jsvm", f"-fast-isel={is_quick or speed == 0}")
        if is_quick:
            _set_quick_options(True)
        try:
            yield
        finally:
            binding.set_option("jsvm", "-fast-isel=false")
            if is_quick:
                _set_quick_options(False)


def _make_pass_manager(pipeline: Pipeline, builder: Any) -> Any:
    if pipeline in (Pipeline.FULL, Pipeline.NONE):
        return builder.getModulePassManager()
    passes = binding.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    if pipeline is Pipeline.LIGHT:
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_jump_threading_pass()
        passes.add_loop_rotate_pass()
    passes.add_simplify_cfg_pass()
    return passes


class OptimisedModule:
    """Making machine code changes the module, so ask for one form of it only."""

    def __init__(self, text: str, target: Target, options: Options, pipeline: Pipeline = Pipeline.FULL) -> None:
        speed = 0 if pipeline is Pipeline.NONE else _SPEED[options.level]
        self._machine = _get_shared_target_machine(target, speed, pipeline)
        self._settings = pipeline is Pipeline.QUICK, speed
        # The layout decides alignments as the text is parsed, so it can't be set afterwards.
        text = f'target datalayout = "{self._machine.target_data}"\n{text}'
        try:
            self._module = binding.parse_assembly(text, binding.create_context())
            self._module.verify()
        except RuntimeError as error:
            raise InvalidIR(f"LLVM rejects the module: {error}") from None
        self._module.name = "jsvm"
        tuning = binding.create_pipeline_tuning_options(speed_level=speed)
        tuning.slp_vectorization = tuning.loop_vectorization = speed > 0
        tuning.loop_unrolling = tuning.loop_interleaving = options.level in ("2", "3")
        builder = binding.create_pass_builder(self._machine, tuning)
        passes = _make_pass_manager(pipeline, builder)
        passes.run(self._module, builder)
        binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(passes)  # llvmlite's own `close` leaks it.
        passes.detach()

    def text(self) -> str:
        return str(self._module)

    def bitcode(self) -> bytes:
        return bytes(self._module.as_bitcode())

    def assembly(self) -> str:
        with _configure_code_generator(*self._settings):
            return str(self._machine.emit_assembly(self._module))

    def object_code(self) -> bytes:
        with _configure_code_generator(*self._settings):
            return bytes(self._machine.emit_object(self._module))
