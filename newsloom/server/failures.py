"""How a request that can't be served is answered: as JSON under /api, and as a page elsewhere."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from newsloom.errors import UsageError
from newsloom.server.visit import Visit
from newsstore import ConflictError, StoreError

PROBLEMS_NAMED = 10  # a bad batch may hold thousands of the same


def answer_failures(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return _answer(request, error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):  # FastAPI parses only what is declared to be JSON
            detail = "The body is not declared as JSON. Send it with `Content-Type: application/json`."
            return _answer(request, HTTPStatus.UNSUPPORTED_MEDIA_TYPE, detail)
        if (first := error.errors()[0])["type"] == "json_invalid":
            detail = f"The body is not JSON at character {first['loc'][1]}: {first['ctx']['error']}."
            return _answer(request, HTTPStatus.UNPROCESSABLE_ENTITY, detail)
        # FastAPI's own answer repeats the input, which may be huge, or not even JSON (NaN, half a surrogate pair).
        problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:PROBLEMS_NAMED]]
        return _answer(request, HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(problems).encode(errors="replace").decode())

    @app.exception_handler(UsageError)
    async def mistaken(request: Request, error: UsageError) -> Response:
        return _answer(request, HTTPStatus.BAD_REQUEST, str(error))

    @app.exception_handler(ConflictError)
    async def conflicting(request: Request, error: ConflictError) -> Response:
        return _answer(request, HTTPStatus.CONFLICT, str(error))

    @app.exception_handler(StoreError)
    async def unavailable(request: Request, error: StoreError) -> Response:
        request.app.state.progress.note(str(error))  # it names the store's path, which is not for every caller
        detail = "The store can't be used just now, and nothing was changed. Try again."
        return _answer(request, HTTPStatus.SERVICE_UNAVAILABLE, detail, {"retry-after": "5"})


def _answer(request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status, headers)
    template = "sign_in.html" if status == HTTPStatus.UNAUTHORIZED else "refused.html"
    return Visit(request).page(template, status, detail=detail, wrong=False)
