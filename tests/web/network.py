"""A bad network between a browser and the app."""

import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Network(ThreadingTCPServer):
    """Passes connections on to the app on loopback, until it is told to cut them."""

    daemon_threads = True

    def __init__(self, app_url):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        self.app = ("127.0.0.1", urlsplit(app_url).port)
        self.is_up = True
        self.fatal = None  # A request with these bytes arrives, but the cut takes its reply.
        self.sockets = set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def cut(self):
        self.is_up = False
        for each in [*self.sockets]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_up, self.fatal = True, None

    def close(self):
        self.cut()
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    def handle(self):
        self.doomed = False
        with suppress(OSError), socket.create_connection(self.server.app) as app:
            self.server.sockets |= {self.request, app}
            threading.Thread(target=self._pass_on, args=(app, self.request), daemon=True).start()
            self._pass_on(self.request, app)

    def _pass_on(self, source, target):
        network, is_request = self.server, source is self.request
        with suppress(OSError):
            while network.is_up and (data := source.recv(65536)) and network.is_up:
                if self.doomed and not is_request:
                    network.cut()
                    break
                self.doomed |= is_request and bool(network.fatal) and network.fatal in data
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
