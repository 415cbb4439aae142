"""One attempt at a reply from OpenAI, or from a server that speaks its chat completions."""

from typing import Any

import openai

from explanations.llm import failures
from explanations.llm.exchange import Passing, Prompt, Reply, UnusableReply
from explanations.llm.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"


class Compatible:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        url = settings.base_url or OPENAI_URL
        self._hosted = url == OPENAI_URL
        # A small server refuses a limit beyond its context, so it gets room to think on demand.
        self._thinks = self._hosted
        # Both are explicit, or the client would send OPENAI_API_KEY to whatever server this is.
        self._client = openai.OpenAI(
            base_url=url, api_key=settings.key or "none", timeout=settings.timeout, max_retries=0
        )

    def send(self, prompt: Prompt) -> Reply:
        thinks = self._thinks
        try:
            completion = self._client.chat.completions.create(**self._request(prompt, thinks))
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else error.body
            if error.code == "insufficient_quota":
                raise failures.spent(self._settings, said) from None
            delay = failures.seconds(error.response.headers.get("retry-after"))
            raise failures.failure(self._settings, error.status_code, said, delay) from None
        except openai.APIConnectionError as error:
            raise Passing(self._settings.quote(error)) from None
        except ValueError:
            raise failures.garbled(self._settings) from None
        if getattr(completion, "choices", None) is None:
            raise failures.garbled(self._settings)
        if not completion.choices or completion.choices[0].message is None:
            raise UnusableReply("The reply was empty.")
        choice = completion.choices[0]
        text = (choice.message.content or "").strip()
        if choice.finish_reason == "length" and not text and not thinks:
            self._thinks = True
            raise Passing("the model spent its tokens on thinking", delay=0)
        if choice.finish_reason != "stop":
            raise UnusableReply(f"The reply was cut short ({choice.finish_reason}).")
        if not text:
            raise UnusableReply("The reply was empty.")
        return Reply(text, completion.model or self._settings.model)

    def _request(self, prompt: Prompt, thinks: bool) -> dict[str, Any]:
        turns = [("system", prompt.instructions), *prompt.turns]
        limit = prompt.max_tokens + (failures.THINKING_TOKENS if thinks else 0)
        request = {
            "model": self._settings.model,
            "messages": [{"role": role, "content": text} for role, text in turns if text],
            "max_completion_tokens" if self._hosted else "max_tokens": limit,
            "seed": prompt.seed,
            "temperature": None if self._hosted else prompt.temperature,
        }
        return {name: value for name, value in request.items() if value is not None}
