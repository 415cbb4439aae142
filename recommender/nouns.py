"""A first guess at what a catalog's items are called, and what one does with them."""

import re

_VERBS = {
    "seen": ("film", "movie", "series", "show", "documentary", "play", "musical"),
    "read": ("book", "novel", "article", "story", "comic", "paper", "magazine", "poem"),
    "cooked": ("recipe",),
    "played": ("game",),
    "heard": ("song", "album", "podcast", "track", "audiobook"),
    "visited": ("restaurant", "hotel", "museum", "city", "destination"),
    "used": ("app", "product"),
}
_UNMISTAKABLE = ("film", "book", "recipe", "game", "song", "album", "restaurant", "hotel")


def noun_for(*names: str) -> str:
    """The noun that the first telling name holds, such as book_id or recipes.csv."""
    for name in names:
        for word in re.findall("[a-z]+", name.lower().replace("movie", "film")):
            if (noun := word.removesuffix("id").removesuffix("s")) in _UNMISTAKABLE:
                return noun
    return "item"


def verb_for(noun: str) -> str:
    last = noun.lower().split()[-1]
    return next((verb for verb, nouns in _VERBS.items() if last in nouns), "tried")


def plural_of(noun: str) -> str:
    if noun.endswith("ies"):
        return noun
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")
