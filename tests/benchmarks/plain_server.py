"""An agent of 0.5 s on `http.server` as it comes: it queues five connections, and closes each."""

import json
import re
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.benchmarks.runs import answer
from tests.fakes.openai import completion


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(0.5)
        sql = answer(int(re.search(rb"number (\d+)", body)[1]))
        reply = json.dumps({"sql": sql} if self.path == "/ask" else completion(sql)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
