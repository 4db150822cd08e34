"""The far end of `harness.Mock`: an order a line in, an answer a line out. Loopback only."""

import asyncio
import contextlib
import json
import sys

from outplay.peer.invitation import Address, Invitation, Route, read_code
from outplay.peer.transport import Endpoint, LinkLost

DIRECT = Route("direct")


class Peer:
    def __init__(self):
        self.endpoints = {}

    async def endpoint(self, identity):
        if identity not in self.endpoints:
            key, here = bytes([identity]) * 32, Address.parse("127.0.0.1")
            self.endpoints[identity] = await Endpoint.open(key, DIRECT, [here])
        return self.endpoints[identity]

    async def dial(self, code, identity):
        self.stream = await (await self.endpoint(identity)).dial(read_code(code))
        self.unread = b""

    async def listen(self):
        endpoint = await self.endpoint(9)
        return Invitation(endpoint.key, bytes(16), DIRECT, endpoint.sockets[:1]).code

    async def pick_up(self):
        endpoint = await self.endpoint(9)
        self.stream, self.unread = await endpoint.pick_up(await endpoint.next_caller()), b""

    async def send(self, data):
        with contextlib.suppress(LinkLost):
            await self.stream.write(bytes.fromhex(data))

    async def hear(self, kind):
        with contextlib.suppress(LinkLost):
            while True:
                while b"\n" not in self.unread:
                    self.unread += await self.stream.read(4096)
                line, _, self.unread = self.unread.partition(b"\n")
                if (message := json.loads(line))["type"] in (kind, "refusal"):
                    return message

    async def hang_up(self, reason):
        self.stream._connection.close(0, bytes.fromhex(reason))


async def main():
    peer = Peer()
    while line := await asyncio.to_thread(sys.stdin.readline):
        order, *arguments = json.loads(line)
        print(json.dumps(await getattr(peer, order)(*arguments)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
