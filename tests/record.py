"""Records what Node prints for each case:  python tests/record.py tests/cases/FAMILY/NAME.js...

A TypeScript case is compiled by tsc first, with the tsconfig.json beside it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ORACLE_VERSION = "v26."


def main(cases):
    search_path = os.pathsep.join([str(Path(__file__).parent / "node_modules" / ".bin"), os.environ["PATH"]])
    node = shutil.which("node", path=search_path)
    if not node or not subprocess.check_output([node, "--version"], text=True).startswith(ORACLE_VERSION):
        sys.exit(f"needs Node {ORACLE_VERSION}x: run `make node-packages`")
    for case in cases:
        with tempfile.TemporaryDirectory() as directory:
            program = case
            if case.suffix == ".ts":
                tsc = [shutil.which("tsc", path=search_path), "--project", case.parent, "--outDir", directory]
                subprocess.run(tsc, check=True)
                program = Path(directory, case.name).with_suffix(".js")
            done = subprocess.run([node, program], stdout=subprocess.PIPE, env={**os.environ, "NO_COLOR": "1"})
        if done.returncode:
            sys.exit(f"{case} must run to its end, but Node exited with status {done.returncode}")
        case.with_suffix(".out").write_bytes(done.stdout)
        print("Wrote", case.with_suffix(".out"))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
