"""Time and memory of sampling a large dump: python -m benchmarks.reviews [REVIEWS].

The made-up dump has Amazon's 2018 layout, 20,000 films with three ASINs each, and a pool of 400.
"""

import gzip
import json
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from explanations.reviews.formats import read_reviews
from explanations.reviews.mapping import AsinMapping
from explanations.reviews.sampling import sample_reviews

FILMS, POOL = 20_000, 400
WORDS = "the plot was thin but its cast and score are a joy to watch again on any rainy day"


def write_dump(path: Path, count: int) -> None:
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS.split(), k=rng.randint(5, 150))) for _ in range(50)]
    line = json.dumps(
        {"overall": "%d", "reviewerID": "U%d", "asin": "B%09d", "reviewText": "%s %d"}
    )
    line = line.replace('"%d"', "%d") + "\n"
    with gzip.open(path, "wt", compresslevel=1) as dump:
        for n in range(count):
            asin = int(rng.random() ** 2 * 3 * FILMS)
            dump.write(line % (n % 5 + 1, n, asin, rng.choice(texts), n))


def main(count: int) -> None:
    mapping = AsinMapping("", {f"B{n:09}": str(n // 3) for n in range(3 * FILMS)}, None, 0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "reviews.json.gz"
        write_dump(path, count)
        started = time.process_time()

        def report(activity: str, done: int, total: int) -> None:
            if done and (done % 1_000_000 == 0 or done == total):
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                spent = time.process_time() - started
                print(f"{done:,} reviews: {spent:.0f} s of CPU, peak {peak:.0f} MB", flush=True)

        reviews = read_reviews(path)
        sample_reviews(reviews, mapping.item_of, lambda item: int(item) < POOL, progress=report)
        report("", count, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8_000_000)
