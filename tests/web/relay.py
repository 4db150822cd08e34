"""A proxy on loopback that can speak TLS, and can stall as a bad network does."""

import contextlib
import select
import socket
import ssl
import subprocess
import threading


def certified(folder):
    """A TLS server's context, with a certificate made for the occasion."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run(
        [*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


class Relay:
    """Set `target` to a port. While `flowing` is clear nothing passes, and nothing is closed."""

    def __init__(self, tls=None):
        self.target, self.flowing, self._tls = None, threading.Event(), tls
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self._listener.getsockname()[1]}"
        self.flowing.set()
        _start(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.flowing.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                _start(self._relay, self._listener.accept()[0])

    def _relay(self, client):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            stack.enter_context(client)
            if self._tls:
                client = stack.enter_context(self._tls.wrap_socket(client, server_side=True))
            server = stack.enter_context(socket.create_connection(("127.0.0.1", self.target)))
            while True:
                for source in select.select([client, server], [], [])[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    self.flowing.wait()
                    (server if source is client else client).sendall(data)


def _start(job, *arguments):
    threading.Thread(target=job, args=arguments, daemon=True).start()
