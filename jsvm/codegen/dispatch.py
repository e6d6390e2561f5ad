"""Function multiversioning: a second version of a vectorisable function for AVX2, selected at run time.

The result of `cpuid` is cached in one byte. Threads that race to fill it store the same value, so there is no lock.
"""

from enum import Enum

from jsvm.codegen.options import Options
from jsvm.codegen.targets import Target


class Version(Enum):
    """A version of a function. If there are two, ONLY is the dispatcher that selects one."""

    ONLY = ""
    PORTABLE = ".portable"
    AVX2 = ".avx2"

    __hash__ = object.__hash__


AVX2_FEATURES = ",+avx2,+bmi,+bmi2,+popcnt"

_POPCNT_OSXSAVE_AVX = 1 << 23 | 1 << 27 | 1 << 28  # cpuid leaf 1, ecx
_XMM_YMM_SAVED = 1 << 1 | 1 << 2  # xgetbv 0, eax
_BMI_AVX2_BMI2 = 1 << 3 | 1 << 5 | 1 << 8  # cpuid leaf 7, ebx
_UNKNOWN, _MISSING, _PRESENT = 0, 1, 2


def is_worthwhile(target: Target, options: Options) -> bool:
    """LLVM can assemble inline `cpuid` only on an x86-64 host."""
    return (
        target.arch == "x86_64"
        and not target.has_avx2
        and target.is_host_architecture
        and options.level in ("1", "2", "3")
    )


def _format_cpuid(leaf: int) -> str:
    registers = "={ax},={bx},={cx},={dx},{ax},{cx}"
    return f'call {{i32, i32, i32, i32}} asm sideeffect "cpuid", "{registers}"(i32 {leaf}, i32 0)'


DETECTION = f"""
@jsvm.avx2_state = private global i8 {_UNKNOWN}

define internal i1 @jsvm.detect_avx2() cold noinline nounwind optsize uwtable {{
start:
  %leaf0 = {_format_cpuid(0)}
  %leaves = extractvalue {{i32, i32, i32, i32}} %leaf0, 0
  %has.leaf7 = icmp uge i32 %leaves, 7
  %leaf1 = {_format_cpuid(1)}
  %basic = extractvalue {{i32, i32, i32, i32}} %leaf1, 2
  %basic.bits = and i32 %basic, {_POPCNT_OSXSAVE_AVX}
  %has.avx = icmp eq i32 %basic.bits, {_POPCNT_OSXSAVE_AVX}
  %may.ask = and i1 %has.leaf7, %has.avx
  br i1 %may.ask, label %ask, label %done
ask:
  %control = call {{i32, i32}} asm sideeffect "xgetbv", "={{ax}},={{dx}},{{cx}}"(i32 0)
  %saved = extractvalue {{i32, i32}} %control, 0
  %saved.bits = and i32 %saved, {_XMM_YMM_SAVED}
  %is.saved = icmp eq i32 %saved.bits, {_XMM_YMM_SAVED}
  %leaf7 = {_format_cpuid(7)}
  %extended = extractvalue {{i32, i32, i32, i32}} %leaf7, 1
  %extended.bits = and i32 %extended, {_BMI_AVX2_BMI2}
  %has.avx2 = icmp eq i32 %extended.bits, {_BMI_AVX2_BMI2}
  %is.usable = and i1 %is.saved, %has.avx2
  br label %done
done:
  %answer = phi i1 [false, %start], [%is.usable, %ask]
  %state = select i1 %answer, i8 {_PRESENT}, i8 {_MISSING}
  store atomic i8 %state, ptr @jsvm.avx2_state monotonic, align 1
  ret i1 %answer
}}
"""


def choose(result: str, params: str, portable: str, wide: str) -> str:
    """The body of the stub that passes its parameters on to one copy or the other."""

    def forward(label: str, callee: str) -> str:
        call = f"tail call {result} {callee}({params}) noinline"
        if result == "void":
            return f"{label}:\n  {call}\n  ret void"
        type = result.removeprefix("signext ").removeprefix("zeroext ")
        return f"{label}:\n  %{label}.result = {call}\n  ret {type} %{label}.result"

    return f"""start:
  %state = load atomic i8, ptr @jsvm.avx2_state monotonic, align 1
  switch i8 %state, label %portable [i8 {_PRESENT}, label %wide i8 {_UNKNOWN}, label %detect]
detect:
  %answer = call i1 @jsvm.detect_avx2()
  br i1 %answer, label %wide, label %portable
{forward("wide", wide)}
{forward("portable", portable)}"""
