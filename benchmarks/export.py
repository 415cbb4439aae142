"""Time export_results and measure its peak memory, at two sizes of study.

    SLANT_DATA_DIR=DIR python -m benchmarks.export [--participants 1000 10000] [--format csv ...]

Each run is a fresh process, start-up included. The studies are filled on first use, and kept.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(slug: str, format: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = ["manage.py", "export_results", slug, "--output", folder, "--format", format]
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(child.communicate()[1])
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    return (
        f"{seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"peak {usage.ru_maxrss / 1024:.0f} MB, files {size / 2**20:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--participants", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--format", nargs="+", default=["csv"], choices=["csv", "xlsx", "parquet"])
    arguments = parser.parse_args()
    for count in arguments.participants:
        slug = f"benchmark-{count}"
        subprocess.run([sys.executable, "-m", "benchmarks.populate", slug, str(count)], check=True)
        for format in arguments.format:
            print(f"{count:,} participants as {format}: {measure(slug, format)}", flush=True)


if __name__ == "__main__":
    main()
