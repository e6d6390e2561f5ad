"""The Python interface: the C interface, with a native function for CPython to call around each export.

`building` compiles a program together with those functions (`wrappers`, `glue/`).
`binding` loads it and makes the module, with `values`, `handles`, `dynamic` and `host` for what is converted in Python.
`wheel/` packages the same code to run without the compiler.
"""
