"""The C library of this process."""

import ctypes
import sys


def load_c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None, use_errno=True)
