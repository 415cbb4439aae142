"""One small, invented MovieLens, written in each layout."""

import io
import random
import zipfile

GENRES = ["unknown", "Action", "Children's", "Comedy", "Drama"]
FILMS = [
    (number, f"Café {number}, The ({2000 + number % 4})", [GENRES[1 + number % 3], "Drama"])
    for number in range(1, 31)
]
_random = random.Random(0)
RATINGS = [
    (user, film, _random.randint(1, 5), 880_000_000 + user)
    for user in range(1, 31)
    for film in _random.sample(range(1, 31), 14)
]
RULE = ["--pool-size", 12, "--min-ratings", 1, "--first-year", 2000, "--last-year", 2003]
RULE += ["--genres", "Action, comedy"]


def _lines(rows, separator, encoding="utf-8"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode(encoding)


def tables(films=FILMS, ratings=RATINGS):
    listed = [(n, f'"{title}"', "|".join(genres).replace("'s", "")) for n, title, genres in films]
    links = [(n, f"{n:07}", n + 1000) for n, _, _ in films]
    return {
        "movies.csv": b"movieId,title,genres\n" + _lines(listed, ","),
        "ratings.csv": b"userId,movieId,rating,timestamp\n" + _lines(ratings, ","),
        "links.csv": b"movieId,imdbId,tmdbId\n" + _lines(links, ","),
    }


def colons(films=FILMS, ratings=RATINGS):
    listed = [(n, title, "|".join(genres)) for n, title, genres in films]
    return {"movies.dat": _lines(listed, "::", "latin-1"), "ratings.dat": _lines(ratings, "::")}


def tabs(films=FILMS, ratings=RATINGS):
    listed = [
        (n, title, "01-Jan-1995", "", "", *(int(genre in genres) for genre in GENRES))
        for n, title, genres in films
    ]
    return {
        "u.item": _lines(listed, "|", "latin-1"),
        "u.genre": _lines([(genre, n) for n, genre in enumerate(GENRES)], "|") + b"\n",
        "u.data": _lines(reversed(ratings), "\t"),
    }


def zipped(files, folder="ml/"):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(folder + name, content)
            archive.writestr(f"__MACOSX/{folder}._{name}", b"\0")
    return saved.getvalue()
