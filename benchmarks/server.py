"""How long `outplay serve` takes to acknowledge a human's move, with 200 matches at once.

    python benchmarks/server.py [--matches 200] [--seconds 30]

Half the matches are between two humans, a quarter a human against `best`, and a quarter `best`
against itself. They are spread over four games. A human moves at random, on average a second after
the turn comes, and every player has a WebSocket open. The baseline is the matches between two
humans alone. The server has its default limits. Each match comes from its own
loopback address, as it would from its own device, and that needs Linux.
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import psutil
from websockets.asyncio.client import connect

GAMES = ("tictactoe", "connect4", "reversi", "gomoku")
SEATS = (("human", "human"), ("human", "best"), ("human", "human"), ("best", "best"))
WARM_UP = 10


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    computer_moves: int = 0


class Device:
    """One kept-alive connection. A full HTTP client would cost more time than the server does."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self.token = reader, writer, ""

    async def post(self, path, body):
        data = json.dumps(body).encode()
        head = (
            f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {self.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
        )
        self.writer.write(head.encode() + data)
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        size = int(head.partition("content-length:")[2].split()[0])
        answer = json.loads(await self.reader.readexactly(size))
        if int(head.split()[1]) >= 300:
            raise RuntimeError(f"{path}: {answer}")
        return answer


async def drain(socket):
    async for _ in socket:
        pass


async def play(number, players, port, tally):
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, WARM_UP / 2))
    source = (f"127.0.{1 + number // 250}.{1 + number % 250}", 0)
    device = Device(*await asyncio.open_connection("127.0.0.1", port, local_addr=source))
    wish = {"game": GAMES[number // 4 % 4], "seats": [{"player": player} for player in players]}
    seated = await device.post("matches", wish)
    device.token, state = seated["token"], seated["state"]
    match = f"matches/{state['id']}"
    async with AsyncExitStack() as stack:
        stack.callback(device.writer.close)
        url = f"ws://127.0.0.1:{port}/api/{match}/live"
        socket = await stack.enter_async_context(connect(url, proxy=None, local_addr=source))
        if "best" not in players:
            other = await stack.enter_async_context(connect(url, proxy=None, local_addr=source))
            stack.callback(asyncio.create_task(drain(other)).cancel)
        while True:
            seen = state["revision"]
            if state["fault"]:
                raise RuntimeError(state["fault"])
            if state["result"]:
                await device.post(f"{match}/rematch", {"revision": seen})
            elif not state["thinking"]:
                await asyncio.sleep(rng.expovariate(1))
                move = rng.choice(state["board"]["moves"])["text"]
                began = time.perf_counter()
                await device.post(f"{match}/move", {"revision": seen, "move": move})
                tally.waits.append(time.perf_counter() - began)
            thinking = state["thinking"]
            while state["revision"] == seen:
                state = json.loads(await socket.recv())
            tally.computer_moves += thinking


async def measure(server, port, matches, seconds, computers):
    tally, memory = Tally(), 0
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(play(number, SEATS[number % 4], port, tally))
            for number in range(matches)
            if computers or "best" not in SEATS[number % 4]
        ]
        await asyncio.sleep(WARM_UP)
        tally.waits.clear()
        tally.computer_moves = 0
        used = sum(server.cpu_times()[:2])
        for _ in range(seconds):
            await asyncio.sleep(1)
            processes = [server, *server.children()]
            memory = max(memory, sum(process.memory_info().rss for process in processes))
        for task in tasks:
            task.cancel()
    shares = statistics.quantiles(tally.waits, n=100)
    return {
        "human moves": len(tally.waits),
        "computer moves": tally.computer_moves,
        "p50 ms": round(shares[49] * 1000, 1),
        "p99 ms": round(shares[98] * 1000, 1),
        "max ms": round(max(tally.waits) * 1000, 1),
        "server CPU %": round(100 * (sum(server.cpu_times()[:2]) - used) / seconds),
        "workers": len(processes) - 1,
        "peak MiB": round(memory / 2**20),
    }


def run(matches, seconds, computers):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "outplay", "serve", "--port", "0", "--db", f"{folder}/db"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(server.stdout.readline().rpartition(":")[2])
                process = psutil.Process(server.pid)
                return asyncio.run(measure(process, port, matches, seconds, computers))
            finally:
                server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=30)
    options = parser.parse_args()
    for name, computers in (("computers thinking", True), ("baseline", False)):
        figures = run(options.matches, options.seconds, computers)
        print(f"{name:<19}", ", ".join(f"{key} {value}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
