"""Language models behind one interface: `connect("gemini").complete(prompt).text`."""

from explanations.llm.exchange import ModelError, OutOfTime, Prompt, Reply, UnusableReply
from explanations.llm.model import LanguageModel, connect
from explanations.llm.runs import Streak, token_forecast
from explanations.llm.settings import PROVIDERS

__all__ = [
    "PROVIDERS",
    "LanguageModel",
    "ModelError",
    "OutOfTime",
    "Prompt",
    "Reply",
    "Streak",
    "UnusableReply",
    "connect",
    "token_forecast",
]
