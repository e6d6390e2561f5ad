"""From machine-tier IR to machine code: `module` writes LLVM's text, `llvm` compiles it, and `jit` loads the result.

Only the last two import llvmlite.
"""
