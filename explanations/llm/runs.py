"""What a run of many prompts needs: its cost beforehand, and an end when nothing works."""

from collections.abc import Collection

from explanations.llm.exchange import Prompt
from explanations.llm.model import LanguageModel


def token_forecast(prompts: Collection[Prompt]) -> str:
    sent, most = sum(p.tokens for p in prompts), sum(p.max_tokens for p in prompts)
    return f"That is about {sent:,} tokens in and at most {most:,} out, besides any thinking."


class Streak:
    """Stops the model once so many replies in a row were of no use."""

    def __init__(self, model: LanguageModel, limit: int = 6) -> None:
        self._model, self._limit = model, limit
        self._length = 0

    def count(self, fault: str) -> None:
        """`fault` says what was wrong with a reply, and is empty for a good one."""
        self._length = self._length + 1 if fault else 0
        if self._length >= self._limit:
            self._model.stop(
                f"The model gave nothing usable {self._limit} times in a row, so the run was "
                f"stopped. The last fault: {fault} Mend the server or try another model."
            )
