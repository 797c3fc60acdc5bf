"""Gathers the requests that arrive together into batches, and runs one batch at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from tst.errors import TstError
from tst.methods.interface import Rewrite

MOST_WAITING_TEXTS, MOST_WAITING_CHARACTERS = 2048, 500_000
_TEXTS_PER_BATCH = 256
# Clients that were answered together ask again within a few milliseconds of each other.
_LULL_SECONDS, _MOST_LULLS = 0.004, 10


class QueueFullError(Exception):
    """More is waiting than the limits allow."""


@dataclass(eq=False)
class Job:
    """One request. Only those with equal `options` can share a batch."""

    texts: list[str]
    options: dict[str, Any]
    is_abandoned: Callable[[], Awaitable[bool]]
    answer: asyncio.Future[list[Rewrite]] = field(default_factory=asyncio.Future)


class Batcher:
    """`rewrite` takes texts and options, and is called from one thread at a time."""

    def __init__(self, rewrite: Callable[..., list[Rewrite]]) -> None:
        self._rewrite = rewrite
        self._waiting: list[Job] = []
        self._worker: asyncio.Task[None] | None = None

    @property
    def waiting_texts(self) -> int:
        return sum(len(job.texts) for job in self._waiting)

    async def submit(self, job: Job) -> list[Rewrite]:
        """Return the job's rewrites once its turn has come, or raise what `rewrite` raised."""
        texts = [text for one in [*self._waiting, job] for text in one.texts]
        if len(texts) > MOST_WAITING_TEXTS or sum(map(len, texts)) > MOST_WAITING_CHARACTERS:
            raise QueueFullError
        self._waiting.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await job.answer

    async def _work(self) -> None:
        while self._waiting:
            await self._wait_for_a_lull()
            if batch := await self._take_batch():
                await self._answer(batch)

    async def _wait_for_a_lull(self) -> None:
        for _ in range(_MOST_LULLS):
            before = len(self._waiting)
            await asyncio.sleep(_LULL_SECONDS)
            if len(self._waiting) == before:
                return

    async def _take_batch(self) -> list[Job]:
        """The oldest job always goes first, so that none waits for ever."""
        batch, size, options = [], 0, self._waiting[0].options
        for job in [job for job in self._waiting if job.options == options]:
            if size and size + len(job.texts) > _TEXTS_PER_BATCH:
                break
            self._waiting.remove(job)
            if await job.is_abandoned():
                job.answer.set_result([])
            else:
                batch.append(job)
                size += len(job.texts)
        return batch

    async def _answer(self, batch: list[Job]) -> None:
        texts = [text for job in batch for text in job.texts]
        try:
            rewrites = iter(await asyncio.to_thread(self._rewrite, texts, **batch[0].options))
        except Exception as error:
            for job in batch:
                # A chat server that is down would only fail again, for each client in turn.
                if len(batch) == 1 or isinstance(error, TstError):
                    job.answer.set_exception(error)
                else:
                    # One client's text must not fail the others.
                    await self._answer([job])
        else:
            for job in batch:
                job.answer.set_result([next(rewrites) for _ in job.texts])
