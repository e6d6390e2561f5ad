"""Runs machine-tier IR, or a program in the core dialect, in this process."""

import ctypes

from jsvm.codegen.jit import LoadedObject
from jsvm.codegen.llvm import OptimisedModule
from jsvm.codegen.module import emit_module
from jsvm.codegen.options import Options
from jsvm.codegen.targets import Target
from jsvm.ir.graph import CFunction, Rep, Storage
from jsvm.ir.verify import verify

STORAGE = {Rep.INT: Storage.I64, Rep.TAGGED: Storage.I64, Rep.FLOAT: Storage.F64, Rep.BOOL: Storage.BOOL}
C_TYPES = dict(
    zip(
        Storage,
        (
            *(ctypes.c_int8, ctypes.c_uint8, ctypes.c_int16, ctypes.c_uint16, ctypes.c_int32, ctypes.c_uint32),
            *(ctypes.c_int64, ctypes.c_float, ctypes.c_double, ctypes.c_bool),
        ),
        strict=True,
    )
)


def exported(function):
    params = [STORAGE[param.rep] for param in function.params]
    function.export = function.export or CFunction(function.name, params, STORAGE.get(function.result))
    verify(function)
    return function


def compiled(functions, level="2", target=None, debug=False):
    target, options = target or Target.parse(), Options(level, debug)
    return OptimisedModule(emit_module([exported(each) for each in functions], target, options), target, options)


def load(function, level="2", imports=None):
    code = compiled([function], level).object_code()
    signature = function.export
    loaded = LoadedObject(code, [signature.name], imports)
    prototype = ctypes.CFUNCTYPE(C_TYPES.get(signature.result), *(C_TYPES[each] for each in signature.params))
    callable = prototype(loaded.address(signature.name))
    callable.code = loaded
    return callable
