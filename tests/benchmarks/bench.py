"""Measure the figures of docs/performance.md: bench.py BUILD_FOLDER [kernel|scale|trace|PROGRAM]..."""
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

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

    def peak_bytes(self, model: Json, *options: str) -> int:
        path = self.folder / "model.devs.json"
        path.write_text(json.dumps(model))
        # GNU time starts small. A child forked from this process would inherit its peak.
        report = subprocess.run(["time", "-f", "%M", self.devs, "run", path, *options], capture_output=True, check=True)
        return 1024 * int(report.stderr.split()[-1])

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

    def trace(self) -> None:
        trace = self.folder / "trace.csv"
        for until in (1e8, 1e9):
            model = workloads.phold(1000, until)
            seconds = self.run(model, 3, "--trace", str(trace))["simulate_seconds"]
            with trace.open("rb") as lines:
                rows = sum(1 for _ in lines) - 1
            print(f"trace of {rows:,} rows: {rows / seconds / 1e6:.1f} million rows a second, "
                  f"peak {self.peak_bytes(model, '--trace', str(trace)) / 2**20:.0f} MiB")


def main(build: Path, wanted: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(build, Path(folder))
        parts: dict[str, Callable[[], object]] = {"kernel": bench.kernel, "scale": bench.scale, "trace": bench.trace}
        environment = {"QT_QPA_PLATFORM": "offscreen"} | dict(os.environ)

        def launcher(program: Path) -> Callable[[], object]:
            return lambda: subprocess.run([program], env=environment).returncode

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
