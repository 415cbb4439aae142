from collections.abc import Sequence
from typing import Any

import numpy as np

from explanations.language.batching import in_batches
from explanations.language.loading import transformer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def embed(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors, (texts, 384). They are blind to negation: "not funny" lies near "funny"."""
    tokenizer, network = transformer("AutoModel", MODEL, "SLANT_EMBEDDING_MODEL")

    def pooled(tokens: Any) -> Any:
        total = (network(**tokens).last_hidden_state * tokens["attention_mask"][..., None]).sum(1)
        return total / total.norm(dim=1, keepdim=True)

    return in_batches(texts, tokenizer, pooled, (network.config.hidden_size,))
