"""Language models behind one interface: `connect("gemini").complete(prompt).text`."""

from explanations.llm.exchange import ModelError, Prompt, Reply, UnusableReply
from explanations.llm.model import LanguageModel, connect
from explanations.llm.settings import PROVIDERS

__all__ = [
    "PROVIDERS",
    "LanguageModel",
    "ModelError",
    "Prompt",
    "Reply",
    "UnusableReply",
    "connect",
]
