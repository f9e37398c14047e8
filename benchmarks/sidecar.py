"""The sidecar's speed and memory, each beside the echo's in the same run."""

import json
import sys
import time
import tracemalloc
from contextlib import contextmanager
from statistics import median

import psutil
import structlog
from websockets.sync.client import connect

from benchmarks.figures import Figure, horde
from tests import actors
from tests.scenes import HELLO, frame, scene
from tests.sidecars import CODE, RealSidecar
from turn_undead.server.rpc import Session

ECHO = (sys.executable, "-m", "benchmarks.echo")
structlog.configure(logger_factory=structlog.ReturnLoggerFactory())


@contextmanager
def greeted(server):
    with connect(server.address, compression=None, max_size=None) as socket:
        exchange(socket, HELLO)
        yield socket


def exchange(socket, text):
    """In milliseconds."""
    started = time.perf_counter()
    socket.send(text)
    socket.recv(decode=False)
    return 1000 * (time.perf_counter() - started)


def local_session():
    session = Session(CODE, "")
    session.handle(HELLO)
    return session


def turning(count):
    """The requests of one whole turning by a level 20 cleric, by what the sidecar answers to each."""
    answers = {"rolls": {}, "forms": {}}
    params = scene(
        actors.dnd5e_cleric(level=20), horde(count), gm_clicked=True, gm_picks=True, answers=answers
    )
    session, requests = local_session(), {}
    while "outcome" not in requests:
        text = frame("turn", params)
        step = json.loads(session.handle(text))["result"]
        requests.setdefault(step["step"], text)
        if step["step"] == "roll":
            answers["rolls"] |= {
                die["key"]: die["number"] * (die["faces"] + 1) // (4 if die["keep"] else 2)
                for die in step["dice"]
            }
        elif step["step"] == "measure":
            answers["nearest"] = dict.fromkeys(step["targets"], 30)
        elif step["step"] == "pick":
            answers["pick"] = step["picker"]["suggested"]
        elif step["step"] == "ask":
            answers["forms"][step["key"]] = {
                "button": "continue",
                "values": {each["name"]: "keep" for each in step["form"]["inputs"]},
            }
    return {step: requests[step] for step in ("roll", "pick", "outcome")}


def peak_kilobytes(text):
    session = local_session()
    tracemalloc.start()
    session.handle(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def steps():
    total, peak = {}, {}
    with (
        RealSidecar() as ours,
        RealSidecar(command=ECHO) as echo,
        greeted(ours) as one,
        greeted(echo) as other,
    ):

        def side_by_side(texts):
            pairs = [(exchange(one, text), exchange(other, text)) for text in texts]
            return map(median, zip(*pairs, strict=True))

        for count in (10, 100, 1000):
            requests = turning(count)
            for step, text in requests.items():
                mine, baseline = side_by_side([text] * 200)
                total[count] = total.get(count, 0) + mine
                yield Figure(f"`{step}` step, {count:,} tokens", mine, baseline, "ms", 3)
            fresh = [
                requests["roll"].replace('"values":{', f'"values":{{"new":{count + n / 1000},')
                for n in range(200)
            ]
            name = f"`roll` step, {count:,} tokens, sheets not seen before"
            yield Figure(name, *side_by_side(fresh), "ms", 3)
            peak[count] = max(map(peak_kilobytes, requests.values()))
    yield Figure("Time per token, 1,000 against 100", total[1000], total[100] * 10, "µs", 1.3)
    yield Figure("Memory per token, 1,000 against 100", peak[1000] / 1000, peak[100] / 100, "kB", 1.3)


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def launch():
    def once(**options):
        started = time.perf_counter()
        with RealSidecar(**options) as server, greeted(server):
            return 1000 * (time.perf_counter() - started), megabytes(server)

    runs = [(*once(), *once(command=ECHO)) for _ in range(11)]
    our_time, our_memory, echo_time, echo_memory = map(median, zip(*runs, strict=True))
    yield Figure("`serve`, launch to first answer", our_time, echo_time, "ms", 1.5)
    yield Figure("`serve`, memory at its first answer", our_memory, echo_memory, "MB", 1.5)
    with RealSidecar() as server, greeted(server) as socket:
        for text in turning(10).values():
            exchange(socket, text)
        yield Figure("`serve`, memory after a turning", megabytes(server), echo_memory, "MB", 1.5)


def endurance():
    requests = list(turning(10).values())
    with RealSidecar() as server:
        for reconnection in range(1, 1001):
            with greeted(server) as socket:
                for text in requests * 10:
                    exchange(socket, text)
            if reconnection == 10:
                early = megabytes(server)
        yield Figure(
            "Memory after 10,000 turnings and 1,000 reconnections", megabytes(server), early, "MB", 1.1
        )
