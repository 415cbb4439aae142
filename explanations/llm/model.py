"""A language model as the rest of Slant sees it: paced, retried and safe to share among threads."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import count, islice
from typing import TypeVar

from explanations.llm.exchange import Adjusted, Busy, ModelError, OutOfTime, Passing, Prompt, Reply
from explanations.llm.settings import Settings

logger = logging.getLogger(__name__)

# About 16 s for a server that may not exist, and ten minutes for one that is known to.
ATTEMPTS = 6
PATIENT_ATTEMPTS = 17
FIRST_DELAY = 0.5
LONGEST_DELAY = 300
_DOUBLINGS = 7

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
        self._has_answered = False
        self._stopped = threading.Event()
        self._why_stopped = "The run was stopped."

    def complete(self, prompt: Prompt | str) -> Reply:
        """The model's whole reply.

        Raises `UnusableReply` for this prompt alone. After a `ModelError`, every call raises it.
        """
        try:
            return self._persist(Prompt(prompt) if isinstance(prompt, str) else prompt)
        except ModelError as error:
            self.stop(str(error))
            raise

    def stop(self, why: str) -> None:
        """Calls under way may finish. Later ones raise a `ModelError` with the first reason."""
        if not self._stopped.is_set():
            self._why_stopped = why
            self._stopped.set()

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
        failures = count(1)
        while True:
            self._wait_for_turn(prompt)
            try:
                reply = self._send(prompt).storable()
            except Adjusted:
                continue
            except Passing as passing:
                self._back_off(prompt, passing, next(failures))
            else:
                self._has_answered = True
                return reply

    def _back_off(self, prompt: Prompt, passing: Passing, failures: int) -> None:
        service = self.settings.service
        delay = max(FIRST_DELAY * 2 ** min(failures - 1, _DOUBLINGS), passing.delay or 0)
        if delay >= prompt.seconds_left:
            raise OutOfTime(f"{service} gave no reply in time ({passing}).") from None
        patient = self._has_answered or isinstance(passing, Busy)
        if failures >= (PATIENT_ATTEMPTS if patient else ATTEMPTS) or delay > LONGEST_DELAY:
            raise ModelError(
                f"{service} keeps failing ({passing}). Check that it is up, or lower "
                "SLANT_LLM_CALLS_PER_MINUTE or raise SLANT_LLM_TIMEOUT, then run this again."
            ) from None
        if failures >= ATTEMPTS:
            logger.warning("%s is failing (%s). Trying again in %.0f s.", service, passing, delay)
        # Every thread holds back: what turned this call away would turn theirs away too.
        with self._lock:
            self._next_call = max(self._next_call, time.monotonic() + delay)

    def _wait_for_turn(self, prompt: Prompt) -> None:
        while not self._stopped.is_set():
            with self._lock:
                now = time.monotonic()
                if max(now, self._next_call) >= prompt.deadline:
                    raise OutOfTime(f"{self.settings.service} could not be asked in time.")
                early = self._next_call - now
                if early <= 0:
                    self._next_call = now + 60 / self.settings.calls_per_minute
                    return
            self._stopped.wait(early)
        raise ModelError(self._why_stopped)
