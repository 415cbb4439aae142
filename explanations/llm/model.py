"""A language model as the rest of Slant sees it: paced, retried and safe to share among threads."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from explanations.llm.exchange import ModelError, Passing, Prompt, Reply
from explanations.llm.settings import Settings

ATTEMPTS = 6
FIRST_DELAY = 0.5
LONGEST_DELAY = 300

Task = TypeVar("Task")
Result = TypeVar("Result")


def connect(provider: str, environ: Mapping[str, str] = os.environ) -> "LanguageModel":
    """The model that the settings name. Nothing is sent yet."""
    settings = Settings.read(provider, environ)
    # Each client library takes about a second to load.
    if provider == "gemini":
        from explanations.llm.gemini import Gemini

        return LanguageModel(settings, Gemini(settings).send)
    from explanations.llm.compatible import Compatible

    return LanguageModel(settings, Compatible(settings).send)


class LanguageModel:
    def __init__(self, settings: Settings, send: Callable[[Prompt], Reply]) -> None:
        self.settings = settings
        self._send = send
        self._lock = threading.Lock()
        self._next_call = 0.0
        self._stopped = threading.Event()
        self._why_stopped = "The run was stopped."

    def complete(self, prompt: Prompt | str) -> Reply:
        """The model's whole reply.

        Raises `UnusableReply` for this prompt alone. After a `ModelError`, every call raises it.
        """
        try:
            return self._persist(Prompt(prompt) if isinstance(prompt, str) else prompt)
        except ModelError as error:
            if not self._stopped.is_set():
                self._why_stopped = str(error)
                self._stopped.set()
            raise

    def map(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result]]:
        """Run `work`, which calls this model, in threads. Yields each result as it is ready.

        The first task runs alone, so a bad key costs one call. A failure is raised only after
        the results that were under way, and so paid for, have been yielded.
        """
        waiting, width = iter(tasks), 1
        running: dict[Future[Result], Task] = {}
        failure: BaseException | None = None
        with ThreadPoolExecutor(self.settings.concurrency) as threads:
            try:
                while True:
                    for task in islice(waiting, 0 if failure else width - len(running)):
                        running[threads.submit(work, task)] = task
                    if not running:
                        break
                    try:
                        finished = wait(running, return_when=FIRST_COMPLETED).done
                    except KeyboardInterrupt as interrupt:
                        if isinstance(failure, KeyboardInterrupt):
                            raise
                        failure, finished = interrupt, set()
                        self._stopped.set()
                    for future in finished:
                        task = running.pop(future)
                        if error := future.exception():
                            failure = failure or error
                        else:
                            yield task, future.result()
                    width = self.settings.concurrency
            finally:
                if running:
                    self._stopped.set()
        if failure:
            raise failure

    def _persist(self, prompt: Prompt) -> Reply:
        for attempt in range(ATTEMPTS):
            self._wait_for_turn()
            try:
                return self._send(prompt).storable()
            except Passing as passing:
                cause = str(passing)
                delay = FIRST_DELAY * 2**attempt if passing.delay is None else passing.delay
            if delay > LONGEST_DELAY:
                break
            # Every thread holds back: what turned this call away would turn theirs away too.
            with self._lock:
                self._next_call = max(self._next_call, time.monotonic() + delay)
        raise ModelError(
            f"{self.settings.service} keeps failing ({cause}). Check that it is up, or lower "
            "SLANT_LLM_CALLS_PER_MINUTE or raise SLANT_LLM_TIMEOUT, then run this again."
        )

    def _wait_for_turn(self) -> None:
        while not self._stopped.is_set():
            with self._lock:
                now = time.monotonic()
                early = self._next_call - now
                if early <= 0:
                    self._next_call = now + 60 / self.settings.calls_per_minute
                    return
            self._stopped.wait(early)
        raise ModelError(self._why_stopped)
