"""Time every feature, beside the peers, and print the tables of docs/evaluation.md.

Examples:
  python -m benchmarks --cases orientation_static.json --update
  python -m benchmarks series flop --seed 1
"""

import argparse
import os
import platform
import re
import secrets
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

# Every contender gets one thread. The libraries read these as they load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

from benchmarks.speed import designs, features, large_dag, large_data, oracle_runs, races
from benchmarks.speed.measuring import Cells, Setting, calibration_loop
from trcd_asp.errors import suggest
from trcd_asp.support.files import read_text, write_text

PAGE = Path(__file__).parent.parent / "docs" / "evaluation.md"
TABLES = (races, large_data, oracle_runs, large_dag, features, designs)


def main() -> int:
    arguments = _arguments()
    loop = calibration_loop()
    lines: list[str | None] = [_describe_machine(loop, arguments.seed)]
    print(lines[0])
    with TemporaryDirectory() as folder:
        setting = Setting(arguments.seed, loop, Path(folder), arguments.cases)
        for table in TABLES:
            chosen = [name for name in table.ROWS if name in arguments.rows]
            if chosen:
                print("", _line(*table.COLUMNS), _line(*["---"] * len(table.COLUMNS)), sep="\n")
            for name in chosen:
                lines.append(_run(name, table.ROWS[name], setting))
    if arguments.update:
        _update_page(filter(None, lines))
    return int(None in lines)


def _run(name: str, row: Callable[[Setting], Cells], setting: Setting) -> str | None:
    """The row's line; empty if it was left out, and None if it failed. The other rows go on."""
    try:
        cells = row(setting)
    except Exception:
        print(f"{name} failed:\n{traceback.format_exc()}", file=sys.stderr)
        return None
    if not cells:
        return ""
    line = _line(f"`{name}`", *cells)
    print(line, flush=True)
    return line


def _arguments() -> argparse.Namespace:
    names = [name for table in TABLES for name in table.ROWS]
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", default=names, help=f"all by default: {', '.join(names)}")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh by default")
    parser.add_argument("--cases", type=Path, help="static oracle cases with the relational peers' times")
    parser.add_argument("--update", action="store_true", help="put the rows that ran into docs/evaluation.md")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in names:
            parser.error(f"unknown row {name!r}{suggest(name, names)}")
    return arguments


def _describe_machine(loop: float, seed: int) -> str:
    return (
        f"Measured on {platform.system()} {platform.machine()} with {os.cpu_count()} cores and Python "
        f"{platform.python_version()}, with `--seed {seed}`. The calibration loop took {loop:.3f} s."
    )


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _update_page(lines: Iterable[str]) -> None:
    """Replace each line of the page that starts with the same two words."""
    page = read_text(PAGE)
    for line in lines:
        start = re.escape(" ".join(line.split()[:2]))
        page = re.sub(f"^{start} .*", line.replace("\\", r"\\"), page, count=1, flags=re.MULTILINE)
    write_text(PAGE, page)


if __name__ == "__main__":
    sys.exit(main())
