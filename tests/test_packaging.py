"""A wheel made from the source distribution holds the whole compiler, and works away from the checkout."""

import shutil
import sys
import zipfile

from harness import FIBO, MAIN_CPP, ROOT, find_cxx_compiler, run_command


def test_wheel_from_sdist(working_directory):
    source = working_directory / "source"
    for name in "jsvm", "grammar":
        shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT / "pyproject.toml", *ROOT.glob("*.md"):
        shutil.copy(path, source)
    run_command(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", source)

    (wheel,) = (working_directory / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
        archive.extractall("site")
    files = [*(source / "jsvm").rglob("*"), *(source / "jsvm" / "grammar").iterdir()]
    assert packed == {path.relative_to(source).as_posix() for path in files if path.is_file()}
    assert {"jsvm/grammar/js.lark", "jsvm/runtime/core/gc/heap.js", "jsvm/py.typed"} <= packed

    installed = {"PYTHONPATH": str(working_directory / "site")}
    assert run_command(sys.executable, "-c", "import jsvm; print(jsvm.__file__)", env=installed).stdout.startswith(
        str(working_directory)
    )
    run_command(sys.executable, "-m", "jsvm", FIBO, "-o", "fibo.o", env=installed)
    run_command(find_cxx_compiler(), MAIN_CPP, "fibo.o", "-o", "main")
    assert run_command("./main").stdout == "fibo(9) is: 34\n"
