"""Defines the server's routes, what they take and give, and who may use them."""

import asyncio
import json
import logging
import traceback
from collections.abc import Sequence
from pathlib import Path
from secrets import compare_digest
from typing import Annotated, Any, Literal

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import AliasChoices, BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tst.api.model import StyleModel
from tst.errors import TstError
from tst.serve.batching import Batcher, Job, QueueFullError

MOST_BODY_BYTES, MOST_TEXTS, MOST_TEXT_CHARACTERS = 256_000, 256, 20_000
BODY_SECONDS = 10.0
_FAULTS_SHOWN = 3
_PLAYGROUND = Path(__file__).parent / "playground"
_ONLY_OWN_FILES = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
_log = logging.getLogger(__name__)

Text = Annotated[str, Field(max_length=MOST_TEXT_CHARACTERS)]
Term = Annotated[str, Field(max_length=500)]


class Asked(BaseModel):
    """Texts, and the options of `tst transfer`. One that is left out has the server's value."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        json_schema_extra={"examples": [{"texts": ["The soup was cold."], "to": "positive"}]},
    )

    texts: list[Text] = Field(max_length=MOST_TEXTS)
    to: Term | None = None
    source: Term | None = Field(None, validation_alias=AliasChoices("source", "from"))
    strength: float | None = None
    attributes: Term | None = None
    keep: list[Term] = Field([], fail_fast=True)
    protect: bool | None = None
    alternatives: int | None = None
    min_quality: float | None = None


class Alternative(BaseModel):
    text: str
    probability: float | None
    quality: float | None


class Rewritten(Alternative):
    status: Literal["rewritten", "already in that style", "not rewritten"]
    alternatives: list[Alternative]


class Answer(BaseModel):
    """One rewrite for each text, in order."""

    rewrites: list[Rewritten]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    method: str
    styles: list[str]
    targets: list[str] = Field(description="The styles that `to` may name.")
    to: str | None = Field(description="The style for a request that names none.")
    strength: float = Field(description="The strength for a request that names none.")
    waiting: int = Field(description="The number of texts in the queue.")


def make_app(
    model: StyleModel, defaults: dict[str, Any], hosts: Sequence[str], token: str | None
) -> FastAPI:
    """Return the server of `model`. `defaults` are keyword arguments of its `rewrite`."""
    app = FastAPI(
        title="tst",
        summary="Rewrites text into another style, and keeps its content.",
        redoc_url=None,
        max_body_size=MOST_BODY_BYTES,
        # Its records of faults would hold users' text.
        telemetry={"logs": False},
    )
    app.add_middleware(_Gate, token=token)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    app.mount("/playground", StaticFiles(directory=_PLAYGROUND))
    batcher = Batcher(model.rewrite)

    # This only tells the OpenAPI page of the token. `_Gate` checks it.
    @app.post("/rewrite", dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [])
    async def rewrite(asked: Asked, request: Request) -> Answer:
        """Rewrite each text into a style."""
        options = defaults | asked.model_dump(exclude={"texts"}, exclude_none=True)
        if "source" in asked.model_fields_set:
            options["source"] = asked.source
        options["keep"] = [*defaults["keep"], *asked.keep]
        _check_options(model, options)
        try:
            rewrites = await batcher.submit(Job(asked.texts, options, request.is_disconnected))
        except QueueFullError:
            raise HTTPException(503, "The queue is full.", {"Retry-After": "1"}) from None
        except TstError as error:
            # The request was sound, so it is the model that cannot answer, or its chat server.
            raise HTTPException(503, str(error)) from None
        except Exception as error:
            # An error's message may quote the text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%sThe model failed with %s.", frames, type(error).__name__)
            raise HTTPException(500, "The model failed. The server's log says where.") from None
        return Answer.model_validate({"rewrites": [one.as_json() for one in rewrites]})

    @app.get("/health")
    async def health() -> Health:
        """Say that the model is loaded, and which styles it has. It needs no token."""
        return Health(
            method=model.method,
            styles=model.styles,
            targets=model.targets,
            to=defaults["to"],
            strength=defaults["strength"],
            waiting=batcher.waiting_texts,
        )

    @app.get("/", include_in_schema=False)
    async def playground() -> FileResponse:
        headers = {"Content-Security-Policy": _ONLY_OWN_FILES}
        return FileResponse(_PLAYGROUND / "index.html", headers=headers)

    @app.exception_handler(RequestValidationError)
    async def name_the_fault(_: Request, error: RequestValidationError) -> Response:
        """FastAPI's own answer repeats the input, and fails on some, such as NaN."""
        faults = [
            f"{'.'.join(map(str, fault['loc']))[:100]}: {fault['msg']}."
            for fault in error.errors()[:_FAULTS_SHOWN]
        ]
        return _refusal(422, " ".join(faults))

    return app


def _check_options(model: StyleModel, options: dict[str, Any]) -> None:
    if options["to"] is None:
        raise HTTPException(422, f'Name a style under "to": {", ".join(model.targets)}.')
    try:
        model.rewrite([], **options)
    except TstError as error:
        raise HTTPException(422, str(error)) from None


class _Gate:
    """Turns a post away before its body is read, and gives the body a time limit."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        deadline: float | None = asyncio.get_running_loop().time() + BODY_SECONDS

        async def receive_in_time() -> Message:
            nonlocal deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                late = f"The body took over {BODY_SECONDS:g} seconds to arrive."
                raise HTTPException(408, late, {"Connection": "close"}) from None
            deadline = deadline if message.get("more_body") else None
            return message

        await (self._refuse(Headers(scope=scope)) or self._app)(scope, receive_in_time, send)

    def _refuse(self, headers: Headers) -> Response | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_known = compare_digest(given.strip().encode(), (self._token or "").encode())
        if self._token and not (scheme.lower() == "bearer" and is_known):
            cause = "Send the server's token, as the header Authorization: Bearer TOKEN."
            return _refusal(401, cause, {"WWW-Authenticate": "Bearer"})
        # A page on another site cannot send this type without leave, which is never given.
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _refusal(415, "Send JSON, with the header Content-Type: application/json.")
        return None


def _refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps({"detail": cause}), status, headers, "application/json")
