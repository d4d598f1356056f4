"""Run all benchmarks, or those named. The exit status is 1 if a target is missed."""

import sys

from tools.bench.kernel import kernel
from tools.bench.latency import latency
from tools.bench.lessons import lessons
from tools.bench.numerics import numerics

BENCHMARKS = {"numerics": numerics, "kernel": kernel, "latency": latency, "lessons": lessons}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}; expected {', '.join(BENCHMARKS)}.")
    missed = False
    for name in names or BENCHMARKS:
        for result in BENCHMARKS[name]():
            print(result, flush=True)
            missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
