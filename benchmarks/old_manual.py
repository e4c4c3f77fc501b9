"""Run the manual of an earlier commit against today's code. Further arguments go to pytest.

Example:
  python -m benchmarks.old_manual d1aabc0
"""

import io
import os
import subprocess
import sys
import tarfile
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="a commit or a tag")
    arguments, for_pytest = parser.parse_known_args()
    archive = subprocess.run(["git", "archive", arguments.commit], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        return archive.returncode
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="tar")
        command = [sys.executable, "-m", "pytest", "tests/test_docs.py", *for_pytest]
        return subprocess.run(command, cwd=ROOT, env={**os.environ, "TRCD_MANUAL": folder}).returncode


if __name__ == "__main__":
    sys.exit(main())
