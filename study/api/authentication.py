"""The two kinds of token. Neither opens what the other does."""

from typing import Any

from django.core.validators import slug_re
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from study.access import may_read_studies
from study.models import Participant
from study.participation import flow


class ResearcherToken(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> Any:
        if not slug_re.match(key):  # PostgreSQL cannot even compare a NUL
            raise AuthenticationFailed("Invalid token.")
        return super().authenticate_credentials(key)


class IsResearcher(BasePermission):
    message = "Your account needs staff status and the group Researchers, as in the admin."

    def has_permission(self, request: Request, view: Any) -> bool:
        return may_read_studies(request.user)


class ParticipantToken(TokenAuthentication):
    """The one in the address of their pages. It puts the participant in `request.auth`."""

    keyword = "Bearer"

    def authenticate(self, request: Request) -> Any:
        if found := super().authenticate(request):
            return found
        raise NotAuthenticated("Send the participant's token as 'Authorization: Bearer TOKEN'.")

    def authenticate_credentials(self, key: str) -> tuple[None, Participant]:
        if person := slug_re.match(key) and flow.find_participant(key):
            return None, person
        raise AuthenticationFailed("No participant has this token.")


class ParticipantScheme(OpenApiAuthenticationExtension):
    target_class = ParticipantToken
    name = "participant"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A participant's token."}


class ResearcherScheme(OpenApiAuthenticationExtension):
    target_class = ResearcherToken
    name = "researcher"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        how = "The word Token, a space, and the token that you made in the admin."
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": how}
