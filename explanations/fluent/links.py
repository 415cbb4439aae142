"""A first guess at how an aspect joins a sentence, for a person to confirm."""

import re

from explanations.fluent.mixes import Link

_QUANTITY = re.compile(
    r"(no|few|little|some|many|several|plenty|lots|a lot|a few|(too|so|very) (many|much|few|little)"
    r"|not enough|nothing)\s"
)
_DEGREE = re.compile(r"^a (little|bit|tad|touch) (?!of )")
# What follows one of these only qualifies the head: "a waste | of talent", "hard | to follow".
_QUALIFIER = re.compile(r"\s(of|to|for|in|on|at|with|by|from|about|than|that|as|throughout)\b.*")
_PLURAL_OR_ABSTRACT = re.compile(r"([^suo']s|[ts]ion|ment|ness|ship|ism|[ae]nce|ity|graphy|work)$")

# With an article, these name the item itself ("a bad remake"), not a part of it ("a thin plot").
_WHOLES = frozenset(
    """adaptation adventure biopic blockbuster book bore burn chore classic comedy copy
    crowd-pleaser delight documentary drama epic experience fable fantasy farce film flick gem
    homage joy landmark letdown look masterpiece melodrama mess movie musical mystery noir novel
    page-turner parody portrait read rehash remake retread ride rip-off romp saga satire sequel
    slog spoof study take tale tearjerker thriller treat tribute waste watch western""".split()  # noqa: SIM905
)
# Parts that come without an article and whose spelling does not give them away as nouns.
_PARTS = frozenset(
    """acting appeal atmosphere banter cast casting cgi charm chemistry comedy depth design detail
    dialog dialogue directing drama editing ending energy footage gore heart humor humour imagery
    language life lighting logic makeup material melodrama music pace pacing plot plotting
    prose quality satire scenery score screenplay script slapstick sound soundtrack spectacle
    staging story storyline storytelling style suspense tone value warmth wit wordplay
    world-building writing""".split()  # noqa: SIM905
)


def guess_link(text: str) -> Link:
    """Whether `text` more likely completes "This film is ..." or "This film has ..."."""
    text = _DEGREE.sub("", " ".join(text.lower().split()))
    if _QUANTITY.match(text):
        return "has"
    words = re.findall(r"[\w'-]+", _QUALIFIER.sub("", text))
    if not words:
        return "is"
    head = words[-1]
    if words[0] in ("a", "an", "the"):
        return "is" if head in _WHOLES else "has"
    return "has" if head in _PARTS or _PLURAL_OR_ABSTRACT.search(head) else "is"
