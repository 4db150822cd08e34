"""Whole games between network namespaces, under loss, an outage, kills and a NAT.

    sudo .venv/bin/python -m tests.peer.trials [--seed N] [TRIAL ...]

It needs Linux, root, iproute2, nftables and util-linux, and takes a few minutes. The host, the
router and the guest are namespaces made here, and only the router's has firewall rules:

    host 10.77.1.2 ──── 10.77.1.1 router 10.77.2.1 ──── guest 10.77.2.2

Each trial types a known game of Reversi into two real processes. It passes if both end with
exactly that game and its result, and if the router's counters show that the fault took place.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from tests.peer.harness import Namespace, random_game

HOST, GUEST = 0, 1
RULES = """
table inet trial {
    counter lost {}
    counter passed {}
    counter translated {}
    counter strays {}
    chain watch {
        type filter hook prerouting priority -300
        udp dport { 53, 5351 } counter name strays
        meta l4proto { tcp, udp } ip daddr { 10.77.1.2, 10.77.2.2, 10.77.1.1 } accept
        ip daddr 239.255.255.250 udp dport 1900 accept
        meta l4proto { tcp, udp } counter name strays
    }
    chain faults { type filter hook forward priority 0; }
    chain tally { type filter hook forward priority 1; counter name passed; }
    chain translation { type nat hook postrouting priority 100; }
}
"""


class Trial:
    def __init__(self, folder, seed):
        self.folder, self.rng = Path(folder), random.Random(seed)
        self.plies, self.result = random_game("reversi", seed)
        self.router, self.sides = Namespace(), (Namespace(), Namespace())
        for net, side in enumerate(self.sides, 1):
            self.router.run(f"""
                ip link add to{net} type veth peer name eth0 netns {side.pid}
                ip addr add 10.77.{net}.1/24 dev to{net}
                ip link set to{net} up""")
            side.run(f"""
                ip addr add 10.77.{net}.2/24 dev eth0
                ip link set eth0 up
                ip route add default via 10.77.{net}.1""")
        self.router.run(f"echo 1 > /proc/sys/net/ipv4/ip_forward; echo '{RULES}' | nft -f -")
        self.players, self.notes = [None, None], []

    def rule(self, chain, rule):
        self.router.run(f"nft add rule inet trial {chain} '{rule}'")

    def count(self, name):
        listing = json.loads(self.router.run(f"nft -j list counter inet trial {name}"))
        return listing["nftables"][-1]["counter"]["packets"]

    def lose(self, percent):
        self.rule("faults", f"numgen random mod 100 < {percent} counter name lost drop")

    def hide_the_guest(self):
        """As a strict home router does: a random outside port, and nothing let in unasked."""
        self.rule("translation", "oifname to1 counter name translated masquerade fully-random")
        self.rule("faults", "iifname to1 ct state new drop")
        self.sides[HOST].run("ip route del default")

    def start(self, side, *arguments):
        command, state = ("host", "join")[side], self.folder / str(side)
        self.players[side] = self.sides[side].outplay(command, *arguments, "--json", state=state)

    def begin(self):
        self.start(HOST, "reversi")
        self.start(GUEST, self.players[HOST].event("invitation")["code"])

    def play(self, until):
        """Type moves until that many have been made."""
        for ply, (seat, text) in enumerate(self.plies[:until]):
            player = self.players[seat]
            player.reaches(ply)
            if len(player.moves) == ply:
                player.type(text).reaches(ply + 1)

    def black_out(self, at, seconds=30):
        self.play(at)
        self.players[self.plies[at][0]].reaches(at)
        self.router.run("nft add chain inet trial cut '{ type filter hook forward priority -1; }'")
        self.rule("cut", "counter name lost drop")
        began, passed = time.monotonic(), self.count("passed")
        seen = [player.output.count('"disconnected"') for player in self.players]
        self.play(at + 1)
        for player, earlier in zip(self.players, seen, strict=True):
            player.event("disconnected", earlier + 1)
        noticed = time.monotonic() - began
        time.sleep(max(0, seconds - noticed))
        other = self.players[1 - self.plies[at][0]]
        assert self.count("passed") == passed and len(other.moves) <= at, "the outage leaked"
        self.router.run("nft flush chain inet trial cut; nft delete chain inet trial cut")
        began = time.monotonic()
        other.reaches(at + 1)
        self.notes.append(f"noticed in {noticed:.1f} s, back in {time.monotonic() - began:.1f} s")

    def kill(self, side, at):
        """kill -9 while a move is being saved, sent or received."""
        self.play(at)
        seat, text = self.plies[at]
        self.players[seat].reaches(at)
        if len(self.players[seat].moves) == at:
            self.players[seat].type(text)
        time.sleep(self.rng.uniform(0, 0.01))
        self.players[side].kill()
        shown = self.players[side].moves or []
        self.start(side, "--resume")
        history = self.players[side].event("start")["history"]
        assert history[: len(shown)] == shown, "a move that had been shown was lost"
        if seat != side:
            self.players[seat].reaches(at + 1)

    def end(self):
        self.play(len(self.plies))
        for player in self.players:
            assert player.finish() == 0, player.errors
            last = player.events[-1]
            assert last["moves"] == [text for _, text in self.plies], last
            assert last["result"] == self.result, last
        assert self.count("strays") == 0, "--direct sent packets to someone else"

    def close(self):
        for namespace in (*self.sides, self.router):
            namespace.close()


def clear(trial):
    trial.begin()


def loss(trial):
    trial.lose(20)
    trial.begin()
    trial.play(len(trial.plies))
    assert trial.count("lost") > 0


def outage(trial):
    trial.begin()
    trial.black_out(at=20)


def kill_host(trial):
    trial.begin()
    for at in (10, 21, 40):
        trial.kill(HOST, at)


def kill_guest(trial):
    trial.begin()
    for at in (10, 21, 40):
        trial.kill(GUEST, at)


def last_move(trial):
    trial.begin()
    trial.kill(trial.rng.choice((HOST, GUEST)), len(trial.plies) - 1)


def nat(trial):
    trial.hide_the_guest()
    trial.begin()
    trial.kill(GUEST, 15)
    trial.kill(HOST, 30)
    assert trial.count("translated") > 0


def everything(trial):
    trial.hide_the_guest()
    trial.lose(20)
    trial.begin()
    trial.kill(HOST, 10)
    trial.black_out(at=25)
    trial.kill(GUEST, 40)


TRIALS = (clear, loss, outage, kill_host, kill_guest, last_move, nat, everything)


def main():
    trials = {trial.__name__: trial for trial in TRIALS}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="TRIAL", help=", ".join(trials))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.names) - set(trials):
        parser.error(f"no such trial: {', '.join(unknown)}")
    failures = 0
    for name in options.names or trials:
        with tempfile.TemporaryDirectory() as folder:
            trial, began = Trial(folder, options.seed), time.monotonic()
            try:
                trials[name](trial)
                trial.end()
                lost, passed = trial.count("lost"), trial.count("passed")
                notes = [f"{len(trial.plies)} moves", f"{lost} of {lost + passed} packets dropped"]
                verdict = "equal records; " + "; ".join(notes + trial.notes)
            except AssertionError as error:
                failures, verdict = failures + 1, f"FAILED: {error}"
            finally:
                trial.close()
        print(f"{name:<11}{time.monotonic() - began:5.0f} s  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
