"""A shop's web site, on loopback."""

from .double import Double
from .server import Response


class SiteDouble(Double):
    def __init__(self):
        super().__init__()
        self.asked = []
        self.paths = {}

    def serve(self, path, body, content_type="text/html", status=200, **headers):
        self.paths[path] = Response(status, body, content_type, headers)

    def page(self, path, content, links=(), head=""):
        menu = "".join(f'<a href="{link}">Link</a>' for link in links)
        self.serve(path, f"<!doctype html><head>{head}</head><nav>{menu}</nav><main>{content}</main>")

    def redirect(self, path, target):
        self.serve(path, "", status=301, Location=target)

    def fail(self, status=503):
        self._add_fault(lambda _: True, Response(status, "Back soon", "text/html"), None)

    def hold(self, path):
        return self._add_gate(lambda request: request.path == path)

    def _respond(self, request):
        with self._changed:
            self.asked.append(request.path)
        self._pass_gates(request)
        missing = Response(404, "<h1>Not found</h1><p>Try our search.</p>", "text/html")
        return self._take_fault(request) or self.paths.get(request.path, missing)
