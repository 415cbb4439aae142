"""Generated aspects, for property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from explanations.fluent.mixes import MIXES, Phrase

SHAPES = (
    *("#", "very #", "a #", "no #", "never #", "been #", "little # at all"),
    *("# and #", "#, #, and #", "# but #", "#, #", "{#} 100% <#> & é"),
)

seeded = settings(derandomize=True, deadline=None, max_examples=150)


@st.composite
def explanations(draw, shapes=SHAPES):
    """A mix's phrases, each built around a word of its own so that it can be found again."""

    def side(positive):
        return [
            Phrase(
                draw(st.sampled_from(shapes)).replace("#", f"w{positive:d}{rank}"),
                draw(st.sampled_from(["is", "has"])),
                positive,
            )
            for rank in range(4)
        ]

    return draw(st.sampled_from(MIXES)).select(side(True), side(False))
