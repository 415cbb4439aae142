"""Running a transformer over many short texts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explanations.language.loading import library

_BATCH = 64
_TOKENS = 96  # a long sentence; the rest of a longer text is ignored


def in_batches(
    texts: Sequence[str], tokenizer: Any, forward: Callable[[Any], Any], shape: tuple[int, ...]
) -> np.ndarray:
    """One result of `shape` for each text. Repeats run once, and like lengths run together."""
    distinct = sorted(set(texts), key=lambda text: (len(text), text))
    results = np.empty((len(distinct), *shape), np.float32)
    with library("torch").inference_mode():
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            tokens = tokenizer(
                batch, padding=True, truncation=True, max_length=_TOKENS, return_tensors="pt"
            )
            results[start : start + _BATCH] = forward(tokens).numpy()
    places = {text: place for place, text in enumerate(distinct)}
    return results[[places[text] for text in texts]]
