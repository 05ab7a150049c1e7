#!/usr/bin/env python3
"""Runs minic's tests, which it finds by folder. docs/testing.md describes each kind."""
import argparse
import os
import runpy
import sys
import tempfile
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness import directives, programs
from harness.sandbox import ROOT, Case, Failure, Sandbox, expect_status

TESTS = ROOT / "tests"


def run_unit_suite(name: str, box: Sandbox) -> None:
    expect_status(box.run(box.build / "unit_tests", name, merge_errors=True), 0)


def cases_of(file: Path, flags: str | None) -> Iterator[Case]:
    folder = file.relative_to(TESTS).parts[0]
    if file.name.endswith("_test.c"):
        yield Case(file, "", partial(run_unit_suite, file.name.removesuffix("_test.c")))
    elif file.name.endswith("_test.py"):
        for name, function in runpy.run_path(str(file)).items():
            if name.startswith("test_"):
                yield Case(file, name, function)
    elif file.suffix == ".mini" and folder == "programs":
        yield from programs.cases_of(file, flags)
    elif file.suffix == ".mini" and folder in ("passes", "codegen"):
        yield from directives.cases_of(file)


def files_under(path: Path) -> list[Path]:
    path = (TESTS / path if (TESTS / path).exists() else path).resolve()
    if not path.exists() or not path.is_relative_to(TESTS):
        sys.exit(f"{path} is not a file or folder under {TESTS}")
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def fault_of(case: Case, build: Path) -> str | None:
    with tempfile.TemporaryDirectory(prefix="minic-test-") as folder:
        try:
            case.check(Sandbox(build, Path(folder)))
        except Failure as failure:
            return str(failure)
        except Exception:
            return traceback.format_exc()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[TESTS], help="folders or files of tests (default: all)")
    parser.add_argument("-k", metavar="TEXT", default="", help="run only the cases whose name contains TEXT")
    parser.add_argument("-j", metavar="N", type=int, default=os.cpu_count(), help="run N cases at a time")
    parser.add_argument("--flags", help="run the programs under these options alone, as in --flags='-O1 -g'")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    args = parser.parse_args()

    files = [file for path in args.paths for file in files_under(path)]
    cases = [case for file in files for case in cases_of(file, args.flags) if args.k in case.name]
    failed = 0
    with ThreadPoolExecutor(args.j) as pool:
        for case, fault in zip(cases, pool.map(partial(fault_of, build=args.build.resolve()), cases)):
            if fault is not None:
                failed += 1
                print(f"FAIL {case.name}:", fault.strip().replace("\n", "\n    "), flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
