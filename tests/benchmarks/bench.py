"""Measure the figures of docs/performance.md: bench.py BUILD_FOLDER [NAME]..."""
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import optimising
import workloads
from workloads import Json

STONE_BYTES = 16


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.devs = build / "bin/devs"
        self.folder = folder

    def run(self, model: Json, repeats: int, *options: str) -> dict[str, float]:
        """The medians of `devs run --stats`, with the count of transitions."""
        path = self.folder / "model.devs.json"
        path.write_text(json.dumps(model))
        runs = [json.loads(subprocess.check_output([self.devs, "run", path, "--stats", "-", *options]))
                for _ in range(repeats)]
        stats = {key: median(run[key] for run in runs) for key in runs[0]}
        return stats | {"transitions": stats["internal"] + stats["external"] + stats["confluent"]}

    def seconds(self, model: Json, *options: str, command: str = "run", repeats: int = 3) -> float:
        """The least processor time of some whole commands."""
        path = self.folder / "model.devs.json"
        path.write_text(json.dumps(model))
        times = []
        for _ in range(repeats):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run([self.devs, command, path, *options], stdout=subprocess.DEVNULL, check=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        return min(times)

    def peak_bytes(self, model: Json, *options: str) -> int:
        path = self.folder / "model.devs.json"
        path.write_text(json.dumps(model))
        # GNU time starts small. A child forked from this process would inherit its peak.
        report = subprocess.run(["time", "-f", "%M", self.devs, "run", path, *options], capture_output=True, check=True)
        return 1024 * int(report.stderr.split()[-1])

    def models(self) -> None:
        queue = workloads.busy_queue(1_000_000)
        bare = self.seconds(queue)
        print(f"M/M/1, a million jobs: {bare:.2f} s, and {self.seconds(queue, '--summary'):.2f} s with --summary")
        responses = ["/station.waiting:mean", "/station.busy:mean", "/station.out.wait:mean", "/station.out.wait:p95",
                     "/station.out:count"]
        experiment = [*(f"--response={response}" for response in responses), "--replications=1", "--warmup=0"]
        ratios = [self.seconds(queue, *experiment, command="experiment", repeats=1) / self.seconds(queue, repeats=1)
                  for _ in range(41)]
        print(f"the same as an experiment with five responses: {median(ratios):.2f} times the bare run")
        others = {f"lotka-volterra by {method} at {quantum}": workloads.example("lotka-volterra", 100, method=method, quantum=quantum)
                  for method, quantum in [("QSS1", 1e-5), ("QSS2", 1e-10), ("QSS3", 1e-12)]}
        others |= {"lotka-volterra as equations at 1e-12": workloads.typed_lotka_volterra(1e-12),
                   "500 slow pendulums and a fast spring, as equations": workloads.typed_pendulums(500),
                   "heat-rod": workloads.example("heat-rod", 1000),
                   "heat-rod, ten times as long": workloads.example("heat-rod", 1000, cells=10_000),
                   "factory to time 100,000": workloads.example("factory", 1e5),
                   "ten stations, 100,000 jobs": workloads.ten_stations(100_000),
                   "M/M/1 with a server in Lua, 200,000 jobs": workloads.scripted_queue(200_000)}
        for name, model in others.items():
            print(f"{name}: {self.seconds(model):.2f} s")
        growing = "tests/cases/strain/growing-queue.devs.json"
        peaks = [self.peak_bytes(workloads.stored(growing, until)) for until in (0, 1e7 / 9)]
        print(f"a line of ten million jobs: {(peaks[1] - peaks[0]) / 1e7:.0f} bytes each")

    def kernel(self) -> None:
        models = {f"DEVStone {kind} {size}x{size}": workloads.devstone(kind, size, size)
                  for kind, size in [("LI", 200), ("HI", 200), ("HO", 200), ("HOmod", 30)]}
        models |= {"phold 1,000": workloads.phold(1000, 5e9), "phold 100,000": workloads.phold(100_000, 1e7),
                   "phold 1,000 in Lua": workloads.phold(1000, 1e9, scripted=True)}
        for name, model in models.items():
            stats = self.run(model, 5)
            print(f"{name}: {1e9 * stats['simulate_seconds'] / stats['transitions']:.0f} ns a transition, "
                  f"{stats['transitions']:,.0f} transitions")

    def scale(self) -> None:
        million = workloads.nested_chain(6)
        each = (self.peak_bytes(million) - self.peak_bytes(workloads.nested_chain(1))) / 1e6 - STONE_BYTES
        print(f"1,000,000 nested atomics: built in {self.run(million, 3)['build_seconds']:.2f} s, "
              f"at the peak {each:.0f} bytes each beyond their state")
        for count in (10_000, 100_000, 1_000_000):
            seconds = self.run(workloads.phold(count, 0), 3)["build_seconds"]
            print(f"flat file of {count:,} components and {4 * count:,} couplings: read, checked and built in "
                  f"{seconds:.2f} s")

    def arrays(self) -> None:
        million = workloads.life(1000, 0)
        print(f"a native 1000x1000 Moore grid: built in {self.run(million, 3)['build_seconds']:.2f} s, "
              f"peak {self.peak_bytes(million) / 2**20:.0f} MiB")
        scripted = self.run(workloads.life(300, 0, scripted=True), 3)
        print(f"a scripted 300x300 Life: built in {scripted['build_seconds']:.2f} s")
        native = self.run(workloads.life(300, 200), 5)
        print(f"200 generations of a native 300x300 Life: {native['simulate_seconds']:.2f} s, "
              f"{native['transitions']:,.0f} transitions")
        for count, at_once in [(100_000, 100), (1_000_000, 100), (1_000_000, 10_000)]:
            lives = workloads.short_lives(count, at_once)
            print(f"{count:,} lives, {at_once:,} at a time: {1e6 * self.seconds(lives) / count:.1f} µs each, "
                  f"peak {self.peak_bytes(lives) / 2**20:.0f} MiB")

    def trace(self) -> None:
        trace = self.folder / "trace.csv"
        for until in (1e8, 1e9):
            model = workloads.phold(1000, until)
            seconds = self.run(model, 3, "--trace", str(trace))["simulate_seconds"]
            with trace.open("rb") as lines:
                rows = sum(1 for _ in lines) - 1
            print(f"trace of {rows:,} rows: {rows / seconds / 1e6:.1f} million rows a second, "
                  f"peak {self.peak_bytes(model, '--trace', str(trace)) / 2**20:.0f} MiB")

    def growth(self) -> None:
        def compare(what: str, small: Json, large: Json, *options: str) -> None:
            times = [self.seconds(model, *options) for model in (small, large)]
            print(f"{what}: {times[0]:.2f} s, and {times[1] / times[0]:.1f} times that at ten times the size")

        compare("--results of 10,000 Delays", workloads.delays(10_000), workloads.delays(100_000),
                "--results", os.devnull)
        compare("watching the length of a list that grows to 20,000", workloads.growing_list(20_000),
                workloads.growing_list(200_000), "--watch", "/a.queue.length", "--table", os.devnull)


def main(build: Path, wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(build, Path(folder))
        parts: dict[str, Callable[[], object]] = {
            "models": bench.models, "kernel": bench.kernel, "scale": bench.scale, "trace": bench.trace,
            "growth": bench.growth, "arrays": bench.arrays, "optimise": lambda: optimising.missed(bench.devs)}
        environment = {"QT_QPA_PLATFORM": "offscreen"} | dict(os.environ)

        def launcher(program: Path) -> Callable[[], object]:
            return lambda: subprocess.run([program], env=environment).returncode

        parts["python"] = lambda: subprocess.run(["/usr/bin/python3", Path(__file__).with_name("from_python.py")],
                                                 env=environment | {"PYTHONPATH": str(build / "python")}).returncode
        parts |= {path.name.removesuffix("_benchmark"): launcher(path) for path in sorted(build.glob("test-bin/*_benchmark"))}
        if unknown := set(wanted) - set(parts):
            sys.exit(f"No benchmark is named {', '.join(unknown)}. There are: {', '.join(parts)}")
        missed = []
        for name in wanted or parts:
            print(f"\n== {name}", flush=True)
            if parts[name]():
                missed.append(name)
            sys.stdout.flush()
        if missed:
            sys.exit(f"A target was missed in: {', '.join(missed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
