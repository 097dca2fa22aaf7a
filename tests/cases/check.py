"""Runs a folder of small models, each of which once gave a wrong answer: check.py DEVS FOLDER.

NAME.devs.json, fed NAME.input.csv if there is one, must meet every key of NAME.expect.json:

    leaves   for each output of the root, the time, or the time and the value, of every message
    counts   for each output of the root, the number of messages
    final    for each address, its value at the end time and a tolerance
    results  for each "PATH MEASURE", the lowest and the highest that it may be
    refused  words of the error that the run must fail with
    says     words of the remark that it must make
"""

import csv
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Case:
    def __init__(self, devs: str, model: Path) -> None:
        self.model = model
        self.stem = str(model).removesuffix(".devs.json")
        self.expected: dict[str, Any] = json.loads(Path(self.stem + ".expect.json").read_text())
        self.command = [devs, "run", str(model)]
        if Path(self.stem + ".input.csv").exists():
            self.command += ["--input", self.stem + ".input.csv"]

    def run(self, *options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([*self.command, *options], capture_output=True, text=True, timeout=120)

    def rows(self, *options: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.run(*options).stdout)))

    def faults(self) -> Iterator[str]:
        done = self.run()
        said = done.stderr.replace(self.stem, "")
        words = self.expected.get("refused", self.expected.get("says", []))
        if done.returncode != int("refused" in self.expected) or (said and not words):
            yield f"exit status {done.returncode}: {said}"
        for word in words:
            if not re.search(rf"(?<!\w){re.escape(word)}(?!\w)", said, re.IGNORECASE):
                yield f"'{word}' is not in: {said}"
        yield from self.faults_of_outputs()
        yield from self.faults_of_values()

    def faults_of_outputs(self) -> Iterator[str]:
        if "leaves" not in self.expected and "counts" not in self.expected:
            return
        outputs = [row for row in self.rows("--trace", "-") if row["model"] == "/" and row["event"] == "output"]
        for port, messages in self.expected.get("leaves", {}).items():
            sent = [[float(row["time"]), row["value"]] for row in outputs if row["name"] == port]
            wanted = [[one[0], str(one[1])] if isinstance(one, list) else [one] for one in messages]
            if len(sent) != len(wanted) or any(got[: len(one)] != one for got, one in zip(sent, wanted)):
                yield f"'{port}' sent {sent}, not {wanted}"
        for port, count in self.expected.get("counts", {}).items():
            found = sum(row["name"] == port for row in outputs)
            if found != count:
                yield f"'{port}' sent {found} messages, not {count}"

    def faults_of_values(self) -> Iterator[str]:
        for address, (value, tolerance) in self.expected.get("final", {}).items():
            until = json.loads(self.model.read_text())["simulation"]["until"]
            last = float(self.rows("--watch", address, "--table", "-", "--every", str(until))[-1][address])
            if not abs(last - value) <= tolerance:
                yield f"{address} ends at {last}, not {value}"
        for name, (lowest, highest) in self.expected.get("results", {}).items():
            results = {f"{row['model']} {row['measure']}": row["value"] for row in self.rows("--results", "-")}
            if not lowest <= float(results[name]) <= highest:
                yield f"{name} is {results[name]}, not from {lowest} to {highest}"


def main() -> int:
    models = sorted(Path(sys.argv[2]).glob("*.devs.json"))
    faults = [f"{model.name}: {fault}" for model in models for fault in Case(sys.argv[1], model).faults()]
    print("\n".join([*faults, f"{len(models)} cases, {len(faults)} faults"]))
    return int(bool(faults) or not models)


if __name__ == "__main__":
    sys.exit(main())
