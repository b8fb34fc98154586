"""What keeps other web pages out. Any of them can make the browser call a loopback port."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from recall_md.web.common import refusal

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"  # the browser itself refuses to turn a string into markup
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Checks each request before the application sees it, and marks each reply as private."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.port, self.token = app, port, token
        names = ("127.0.0.1", "localhost")
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        given = headers.get("x-recall-token", "").encode()
        has_token = secrets.compare_digest(given, self.token.encode())
        scope["state"] = {"has_token": has_token}
        objection = self._objection(scope["path"], headers)
        if not objection and not has_token and scope["method"] not in ("GET", "HEAD"):
            objection = "A change needs this run's token, in X-Recall-Token. Reload the page."
        await (refusal(403, objection) if objection else self.app)(scope, receive, marked)

    def _objection(self, path: str, headers: Headers) -> str:
        host = headers.get("host", "").lower()
        if host not in self.hosts:  # a stranger's name can be made to resolve to loopback
            return f"The Host header is not this server's. Use http://127.0.0.1:{self.port}/."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The Origin is another page's, and those may not use this server."
        # Images and scripts are fetched with no Origin. A link to the page gives nothing away.
        linked = path == "/" and headers.get("sec-fetch-dest") == "document"
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not linked:
            return "The request comes from another page, and those may not use this server."
        return ""
