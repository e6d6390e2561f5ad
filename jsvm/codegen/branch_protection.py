"""Makes ELF objects compatible with arm64's BTI, and with x86's CET (indirect branch tracking and shadow stacks).

A linker enables each for its output only if every input is marked, so one unmarked object would disable it for the
host. LLVM adds the landing pads and the mark. Shadow stacks need nothing more: only libc's `longjmp` skips frames.
"""

from jsvm.codegen.targets import Target

_MODULE_FLAGS = {
    "aarch64": ("branch-target-enforcement",),
    "x86_64": ("cf-protection-branch", "cf-protection-return"),
}
_MERGE_BY_MINIMUM = 8


def list_module_flags(target: Target) -> list[str]:
    names = _MODULE_FLAGS[target.arch] if target.os == "linux" else ()
    return [f'!{{i32 {_MERGE_BY_MINIMUM}, !"{name}", i32 1}}' for name in names]


def list_function_attributes(target: Target) -> list[str]:
    return ['"branch-target-enforcement"'] if (target.os, target.arch) == ("linux", "aarch64") else []
