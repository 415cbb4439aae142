"""The words that may stand before an aspect, as a closed grammar.

None of them praises, blames, negates, strengthens or says how many people agree. So a text made
of the aspects and these joins says what the aspects say, and no more.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from explanations.fluent.mixes import Link

# The patterns read lower-case words and marks, each followed by one space. The item is "it".
_PEOPLE = "(?:people|viewers|reviewers|readers|listeners|players|audiences|customers|users) "
_WHO = f"(?:(?:some |other |some other )?{_PEOPLE}|some |(?:some )?others |they )"
_SOURCE = f"{_WHO}(?P<aside>, (?:however|though|on the other hand) , )?(?:also )?"
_SAY = (
    "(?:say|said|feel|felt|think|thought|find|found|believe|add|note|remark|comment|mention"
    "|report|observe|point out|added|noted|remarked|commented|mentioned|reported) "
)
_SAID = f"(?:said|reported|considered|found|thought) (?:by {_WHO})?"
_DESCRIBED = f"(?:described|seen|regarded|viewed) (?:by {_WHO})?as "
_PASSIVE = f"{_SAID}to (?:be|have) |{_DESCRIBED}(?:being |having )?|(?:considered|called) "
_PREDICATE = f"(?:also )?(?:is (?:also )?(?:{_PASSIVE})?|(?:has|features|contains|includes) )"

_STATEMENT = re.compile(
    f"(?:{_SOURCE}{_SAY}(?:that )?|(?:according to|for|to) {_WHO}(?:, )?|it is said that )?"
    f"it {_PREDICATE}"
)
_JUDGEMENT = re.compile(
    f"{_SOURCE}(?:(?:find|found|consider|considered) it (?:to (?:be|have) )?|call(?:ed)? it "
    "|(?:describe|described|see|regard|view) it as (?:being |having )?)"
)
_VERB = re.compile(_PREDICATE)
_INFINITIVE = re.compile("(?:also )?(?:to )?(?:be|have) ")
_HAS = re.compile(r"\b(has|have|having|features|contains|includes|with) $")

_CONTRAST = re.compile(
    "(?:[,;.—–] )?(?:but|yet|while|whereas) |(?:[,—–] )?(?:even though|although|though) "
    "|[,;.] (?:however|nevertheless|still|on the other hand|that said|(?:by|in) contrast) (?:, )?"
)
_ADDITION = re.compile(
    "[;.] (?:also|additionally|in addition) , |(?:[,;.] )?and |(?:, )?as well as |[,;.] "
)
_CONCESSION = re.compile("(?:while|although|even though|though) ")

Shape = Literal["statement", "judgement", "verb", "infinitive", "with", "shared"]


@dataclass(frozen=True)
class Join:
    shape: Shape
    """What leads up to the aspect: "some say it is", "some find it", "is", "to be", "with", or
    nothing, where it shares the verb of the aspect before it."""
    verb: Link | None
    words: str
    contrast: bool
    new_sentence: bool

    @property
    def has_subject(self) -> bool:
        return self.shape in ("statement", "judgement")


@lru_cache(maxsize=4096)
def read_join(words: str, *, opening: bool) -> Join | None:
    """What these words do before an aspect, or None if they are not in the grammar."""
    turn = (_CONCESSION if opening else _CONTRAST).match(words)
    conjunction = turn or (None if opening else _ADDITION.match(words))
    rest = words[conjunction.end() :] if conjunction else words
    shape: Shape
    if clause := _STATEMENT.fullmatch(rest):
        shape = "statement"
    elif clause := _JUDGEMENT.fullmatch(rest):
        shape = "judgement"
    elif _VERB.fullmatch(rest):
        shape = "verb"
    elif _INFINITIVE.fullmatch(rest):
        shape = "infinitive"
    elif rest in ("with ", "along with "):
        shape = "with"
    elif rest in ("", "also "):
        shape = "shared"
    else:
        return None
    new_sentence = words.startswith(".")
    aside = bool(clause and clause["aside"])
    if (opening or new_sentence) and not clause:
        return None
    if (opening and aside) or not (opening or conjunction or shape == "with"):
        return None
    verb: Link | None = None if shape == "shared" else "has" if _HAS.search(rest) else "is"
    return Join(shape, verb, rest, bool(turn) or aside, new_sentence)
