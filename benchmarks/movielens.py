"""Time import_movielens on generated ratings of ml-25m's shape: python benchmarks/movielens.py"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np

FILMS, RATINGS_PER_USER, TASTES = 62_000, 154, 8
GENRES = "Action Adventure Documentary Comedy Crime Drama Horror Romance Sci-Fi Thriller".split()  # noqa: SIM905


def generate(archive: Path, ratings: int) -> None:
    """A few films get most ratings, and each user favours the films of one taste."""
    rng = np.random.default_rng(0)
    weights = 1 / (np.arange(FILMS) + 250.0) ** 1.7
    middles = np.array([f",{film + 1},".encode() for film in range(FILMS)])
    ends = np.array([f"{half / 2},1500000000\n".encode() for half in range(11)])
    films = "".join(
        f"{n + 1},Film {n + 1} ({rng.integers(1960, 2020)}),{rng.choice(GENRES)}\n"
        for n in range(FILMS)
    )
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("ml/movies.csv", "movieId,title,genres\n" + films)
        with packed.open("ml/ratings.csv", "w", force_zip64=True) as file:
            file.write(b"userId,movieId,rating,timestamp\n")
            first = 1
            while ratings:
                users = rng.integers(first, first + 1000, 1000 * (RATINGS_PER_USER + 10))
                drawn = rng.choice(FILMS, len(users), p=weights / weights.sum())
                pairs = np.sort(users * FILMS + drawn)
                user, film = np.divmod(pairs[np.diff(pairs, prepend=0) > 0][:ratings], FILMS)
                halves = rng.integers(3, 10, len(user)) + (user % TASTES == film % TASTES)
                names = np.arange(first, first + 1000).astype("S7")
                rows = names[user - first] + middles[film] + ends[halves]
                file.write(rows.tobytes().replace(b"\0", b""))
                first, ratings = first + 1000, ratings - len(user)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=25_000_000)
    ratings = parser.parse_args().ratings
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "ml.zip")
        generate(archive, ratings)
        manage = Path(__file__).parent.parent / "manage.py"
        command = [sys.executable, manage, "import_movielens", archive, "--catalog", "large"]
        scratch = {**os.environ, "SLANT_DATA_DIR": folder, "DATABASE_URL": ""}
        started = time.perf_counter()
        subprocess.run(command, env=scratch, check=True)
        wall = time.perf_counter() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{ratings:,} ratings: {wall:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of CPU, "
        f"peak memory {used.ru_maxrss / 1024:.0f} MB"
    )


if __name__ == "__main__":
    main()
