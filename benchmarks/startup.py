"""A whole `truetrack search` process, beside Python importing the two libraries it stands on.

python -m benchmarks.startup [CATALOG]
"""

import shutil
import subprocess
import sys
import time
from statistics import median

RUNS = 30


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    catalog = ["--catalog", *sys.argv[1:]] if sys.argv[1:] else []
    search = [shutil.which("truetrack") or "truetrack", "search", *catalog]
    search += ["--style", "Jazz", "--bpm-min", "90", "--bpm-max", "130", "--budget", "3000"]
    commands = {
        # A bare `import pydantic` loads next to nothing, so both readings of "import" are shown.
        "import duckdb, pydantic": [sys.executable, "-c", "import duckdb, pydantic"],
        "the same, with BaseModel": [
            sys.executable,
            "-c",
            "import duckdb, pydantic; pydantic.create_model('Empty')",
        ],
        "truetrack search": search,
        "truetrack search --json": [*search, "--json"],
    }
    seconds(search)  # A catalog is imported once, and that is not what is timed here.
    rounds = [[seconds(command) for command in commands.values()] for _ in range(RUNS)]
    medians = [median(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(commands, medians, strict=True):
        ratios = f"{taken / medians[0]:.2f}x the first, {taken / medians[1]:.2f}x the second"
        print(f"{name:26}{taken * 1000:5.0f} ms  {ratios}")


if __name__ == "__main__":
    main()
