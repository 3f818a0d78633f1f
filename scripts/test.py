"""Set up `.venv` and run the tests. Any arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

if not PYTHON.exists():
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[test]"], cwd=ROOT, check=True)
# The tests start knowlint hundreds of times, and should not compile it each time.
subprocess.run([PYTHON, "-m", "compileall", "-q", "src"], cwd=ROOT, check=True)
sys.exit(subprocess.run([PYTHON, "-m", "pytest", "--numprocesses=auto", *sys.argv[1:]], cwd=ROOT).returncode)
