"""A participant who fills in whatever radio buttons a page has. It drives Slant and oTree alike."""

import asyncio
import random
import re
import time
from dataclasses import dataclass, field

import aiohttp
from yarl import URL

MAX_PAGES = 200
RETRY_SECONDS = 0.25
_RADIO = re.compile(r'type="radio" name="([^"]+)" value="([^"]*)"')


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    """Of each submission: a POST and the GET that it redirects to."""
    errors: list[str] = field(default_factory=list)
    retry_pages: int = 0
    refused: int = 0

    def percentile_ms(self, share: float) -> float:
        ordered = sorted(self.seconds)
        return round(1000 * ordered[min(len(ordered) - 1, int(share * len(ordered)))], 1)


@dataclass
class Person:
    link: str
    seed: int
    tally: Tally
    think_seconds: float = 0
    patient: bool = False
    """Whether to try again after a failure, as a person would, or count it as an error."""
    acknowledged: dict[str, dict[str, str]] = field(default_factory=dict)
    """The answers that the server has accepted, by the page's address."""
    url: URL = field(default_factory=URL)
    page: str = ""

    async def take_part(self) -> None:
        assert URL(self.link).host == "127.0.0.1", "load goes to loopback only"
        rng = random.Random(self.seed)
        timeout = aiohttp.ClientTimeout(total=60)
        async with aiohttp.ClientSession(timeout=timeout) as self.session:
            try:
                await self._load(URL(self.link))
                for _ in range(MAX_PAGES):
                    if "<form" not in self.page or "OutOfRange" in self.url.path:
                        return
                    await asyncio.sleep(self.think_seconds)
                    await self._submit(self._fill(rng))
                raise ValueError("never finished")
            except (aiohttp.ClientError, TimeoutError, ValueError) as error:
                self.tally.errors.append(f"{self.url.parts[-2:]}: {error!r}")

    def _fill(self, rng: random.Random) -> dict[str, str]:
        groups: dict[str, list[str]] = {}
        for name, value in _RADIO.findall(self.page):
            groups.setdefault(name, []).append(value)
        # Mostly the first answer, which in stage 1 is "not seen".
        form = {n: v[0] if rng.random() < 0.6 else rng.choice(v) for n, v in groups.items()}
        return form | ({"consent": "yes"} if 'name="consent"' in self.page else {})

    async def _submit(self, form: dict[str, str]) -> None:
        here, start = self.url, time.perf_counter()
        if str(here) in self.acknowledged:
            raise ValueError("was asked again for an answer that had been acknowledged")
        onward, _ = await self._request("POST", here, form)
        if onward is None:
            raise ValueError("the form came back")
        self.acknowledged[str(here)] = form
        await self._load(onward)
        self.tally.seconds.append(time.perf_counter() - start)

    async def _load(self, url: URL | None) -> None:
        for _ in range(10):
            if url is None:
                return
            self.url = url
            url, self.page = await self._request("GET", url)
        raise ValueError("too many redirects")

    async def _request(
        self, method: str, url: URL, form: dict[str, str] | None = None
    ) -> tuple[URL | None, str]:
        for _ in range(400):
            try:
                async with self.session.request(
                    method, url, data=form, allow_redirects=False
                ) as response:
                    body = (await response.read()).decode()
                if response.status < 400:
                    onward = response.headers.get("Location")
                    return (url.join(URL(onward)) if onward else None), body
                kept = all(f'name="{name}"' in body for name in form or ())
                if not (self.patient and response.status == 503 and kept):
                    raise ValueError(f"status {response.status}")
                self.tally.retry_pages += 1
            except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
                if not self.patient:
                    raise
                self.tally.refused += 1
            await asyncio.sleep(RETRY_SECONDS)
        raise ValueError("the server never came back")


async def crowd(people: list[Person], arrive_within: float = 0, limit_seconds: float = 900) -> None:
    async def arrive(index: int, person: Person) -> None:
        await asyncio.sleep(arrive_within * index / len(people))
        await person.take_part()

    async with asyncio.timeout(limit_seconds):
        await asyncio.gather(*(arrive(index, person) for index, person in enumerate(people)))
