"""Designs of every shape, for property tests."""

import json

from hypothesis import strategies as st

from study.design.reading import read_design

_TREATMENTS = st.one_of(
    st.just(("none", 0)), st.tuples(st.sampled_from(["itemized", "fluent"]), st.integers(-2, 2))
)
_RATING = """
[questions.appeal]
text = "How appealing is it?"
points = 5
ends = ["Not at all", "Very"]
about = "card"
"""


@st.composite
def designs(draw, cards=range(1, 5), trials=range(1, 14), arms=range(1, 4)):
    """Some conditions are everyone's, and each arm has as many of its own."""
    cards, trials, count = (draw(st.sampled_from(each)) for each in (cards, trials, arms))
    arms = [f"arm{n}" for n in range(count)]
    own = draw(st.integers(0, min(trials, 2)))
    lines = []
    for met_by in [arms] * (trials - own) + [[arm] for arm in arms] * own:
        explainers, doses = zip(*(draw(_TREATMENTS) for _ in range(cards)), strict=True)
        values = {"explainer": explainers, "dose": doses, "arms": met_by}
        lines.append(", ".join(f"{key} = {json.dumps(value)}" for key, value in values.items()))
    asked = ["appeal"] if cards == 1 else ["choice", "appeal"]
    return read_design(
        f"cards = {cards}\n"
        f"arms = [{', '.join(f'{{ name = {json.dumps(arm)} }}' for arm in arms)}]\n"
        f"conditions = [{', '.join(f'{{ {line} }}' for line in lines)}]\n"
        f"steps = [{{ ask = {json.dumps(asked)} }}]\n{_RATING}"
    )
