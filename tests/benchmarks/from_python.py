"""The Python module's figures. It needs the interpreter that the module was built for, and SimPy."""
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import devs_studio as devs
import simpy

JOBS = 200_000
MOST_MICROSECONDS = 5


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def queue_in_simpy() -> float:
    world = simpy.Environment()
    server = simpy.Resource(world)
    waits = []

    def job() -> Iterator[object]:
        came = world.now
        with server.request() as turn:
            yield turn
            waits.append(world.now - came)
            yield world.timeout(random.expovariate(1))

    def arrivals() -> Iterator[object]:
        while True:
            yield world.timeout(random.expovariate(0.9))
            world.process(job())

    world.process(arrivals())
    world.run(until=JOBS / 0.9)
    return float(sum(waits) / len(waits))


def drive(steps: int) -> None:
    model = devs.Model(inputs=["arrive"])
    model.add("station", "queueing.Station", service=1)
    model.connect("arrive", "station.in")
    live = model.start()
    for step in range(steps):
        live.inject("arrive", step)
        live.step()
        live["/station.waiting"]


def main() -> bool:
    model = devs.load(Path(__file__).resolve().parents[2] / "resources/examples/mmc.devs.json")
    ours = least_seconds(lambda: model.run(JOBS / 0.9, set={"arrival_mean": 1 / 0.9, "service_mean": 1}).results)
    theirs = least_seconds(queue_in_simpy)
    print(f"M/M/1, {JOBS:,} jobs: {ours:.3f} s, and {theirs:.2f} s in SimPy {simpy.__version__}")
    each = least_seconds(lambda: drive(1_000_000))
    print(f"a step with an injection and a read: {each:.2f} µs")
    return each < MOST_MICROSECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
