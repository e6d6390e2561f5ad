"""Adds Clang's nullability annotations to C declarations, from which Swift and Objective-C get their optionals.

The header assumes that pointers are non-null, so only the others are marked, and each level of a multi-level pointer.
"""

from jsvm.abi.c_types import CParameter, Role, format_result_type, is_array, list_c_parameters
from jsvm.abi.signatures import Callback, List, Nullable, Signature, Type, strip_nullable

NULLABLE, _NONNULL = "JSVM_NULLABLE", "JSVM_NONNULL"

PROLOGUE = f"""\
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wnullability-extension"
#pragma clang assume_nonnull begin
#define {NULLABLE} _Nullable
#define {_NONNULL} _Nonnull
#else
#define {NULLABLE}
#define {_NONNULL}
#endif"""

EPILOGUE = """\
#ifdef __clang__
#pragma clang assume_nonnull end
#pragma clang diagnostic pop
#endif"""


def annotate_pointer(declaration: str, declared: Type, is_nullable: bool) -> str:
    """`declaration` is that of a value of type `declared`, or of a part of one. It need not be a pointer."""
    if declaration.count("*") == 2:  # An array of strings.
        inner = strip_nullable(declared)
        element = NULLABLE if isinstance(inner, List) and isinstance(inner.element, Nullable) else _NONNULL
        base, qualifier, name = declaration.split("*")
        return f"{base}*{element} {qualifier}*{NULLABLE if is_nullable else _NONNULL} {name}"
    return declaration.replace("*", f"*{NULLABLE} ") if is_nullable else declaration


def annotate_result(signature: Signature, is_export: bool) -> str:
    """An export's result is NULL after a failure."""
    is_nullable = is_export or _may_be_null(signature.result)
    return annotate_pointer(format_result_type(signature, is_export), signature.result, is_nullable)


def annotate_parameter(parameter: CParameter) -> str:
    is_nullable = parameter.role is Role.CONTEXT or (parameter.role is Role.VALUE and _may_be_null(parameter.type))
    if parameter.role is Role.VALUE and isinstance(callback := strip_nullable(parameter.type), Callback):
        parameters = ", ".join(map(annotate_parameter, list_c_parameters(callback.signature, has_context=True)))
        result = annotate_result(callback.signature, is_export=False)
        pointer = annotate_pointer(f"*{parameter.name}", callback, is_nullable)
        if "*" in result:  # Clang counts a pointer to a function that returns a pointer as multi-level.
            result += f"{_NONNULL} " * result.endswith("*")
            pointer = pointer if is_nullable else f"*{_NONNULL} {parameter.name}"
        return f"{result}({pointer})({parameters})"
    return annotate_pointer(parameter.declaration, parameter.type, is_nullable)


def _may_be_null(declared: Type) -> bool:
    return isinstance(declared, Nullable) or is_array(declared)
