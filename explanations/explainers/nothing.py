from explanations.explainers.base import Explainer


class Nothing(Explainer):
    """No explanation: the baseline."""

    built_in = True
    doses = range(1)
