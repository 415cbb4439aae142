"""An explainer and a recommender for Slant, with nothing but Python. Put your own in their place.

python docs/examples/lab_service.py 8100
export SLANT_SERVICE_LAB_URL=http://127.0.0.1:8100/
"""

import json
import os
import sys
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MATCHES = {-2: "a poor", -1: "a weak", 0: "a fair", 1: "a good", 2: "an excellent"}


def respond(request: dict[str, Any]) -> dict[str, Any]:
    """`answers` says of each item in stage 1: unseen, disliked, neutral or liked."""
    if "candidates" in request:
        return {"ranking": sorted(request["candidates"]), "model": "the order of the ids"}
    liked = list(request["answers"].values()).count("liked")
    cards = [
        {
            "item": card["item"],
            "text": f"By the {liked} that you liked, this is {MATCHES[card['dose']]} match.",
        }
        for card in request["cards"]
    ]
    return {"cards": cards, "model": "a fixed sentence"}


class Server(ThreadingHTTPServer):
    request_queue_size = 200  # participants arrive together


def server(answer: Callable[[dict[str, Any]], dict[str, Any]], port: int) -> Server:
    """With LAB_TOKEN set, it answers only those who send that as their bearer token."""
    token = os.environ.get("LAB_TOKEN")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["Content-Length"]))
            if token and self.headers["Authorization"] != f"Bearer {token}":
                return self.send_error(401)
            reply = json.dumps(answer(json.loads(request))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    return Server(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    server(respond, int(sys.argv[1]) if sys.argv[1:] else 8100).serve_forever()
