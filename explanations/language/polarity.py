from collections.abc import Sequence

import numpy as np

from explanations.language.batching import in_batches
from explanations.language.loading import transformer

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def polarity(texts: Sequence[str]) -> np.ndarray:
    """The log-odds that each text is praise and not blame.

    The model knows no neutral class, and gives plain statements up to 5 either way. A clear
    opinion is beyond 6.
    """
    tokenizer, network = transformer(
        "AutoModelForSequenceClassification", MODEL, "SLANT_POLARITY_MODEL"
    )
    logits = in_batches(texts, tokenizer, lambda tokens: network(**tokens).logits, (2,))
    return logits[:, 1] - logits[:, 0]
