from explanations.aspects.limits import MAX_ASPECT_WORDS
from explanations.models.aspects import Aspect
from explanations.models.erra import ErraModel
from explanations.models.own_texts import OwnText, Tone
from explanations.models.reviews import Review, ReviewSample
from explanations.models.texts import FluentText, ModelReply

__all__ = [
    "MAX_ASPECT_WORDS",
    "Aspect",
    "ErraModel",
    "FluentText",
    "ModelReply",
    "OwnText",
    "Review",
    "ReviewSample",
    "Tone",
]
