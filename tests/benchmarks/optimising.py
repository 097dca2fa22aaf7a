"""How often `devs optimise` is right, where theory or a full grid tells."""
import csv
import io
import math
import re
import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "resources/examples"


def call(devs: Path, *arguments: str | Path) -> tuple[list[dict[str, str]], int]:
    """The rows of the table, and the number of runs that an optimisation took."""
    done = subprocess.run([devs, *arguments], capture_output=True, text=True, check=True)
    runs = re.search(r"took (\d+) runs", done.stderr)
    return list(csv.DictReader(io.StringIO(done.stdout))), int(runs[1]) if runs else 0


def erlang_line(servers: int, load: float) -> float:
    waiting = load ** servers / math.factorial(servers) * servers / (servers - load)
    chance = waiting / (sum(load ** count / math.factorial(count) for count in range(servers)) + waiting)
    return chance * load / (servers - load)


def staffing(devs: Path) -> bool:
    """Returns whether the promise was kept."""
    load, seeds = 6, 200
    costs = {servers: servers + 4.7 * erlang_line(servers, load) for servers in range(7, 13)}
    best, second = sorted(costs, key=costs.__getitem__)[:2]
    right = covered = runs = 0
    for seed in range(1, seeds + 1):
        rows, taken = call(devs, "optimise", EXAMPLES / "mmc.devs.json", "--seed", str(seed), "--set", f"service_mean={10 * load}",
                           "--until", "20000", "--warmup", "1000", "--vary", "servers=7..12", "--minimise", "cost",
                           "--response", "line=/station.waiting:mean", "--response", "cost=servers + 4.7 * line")
        chosen = int(rows[1]["servers"])
        right += chosen == best
        covered += float(rows[1]["ci95_low"]) <= costs[chosen] <= float(rows[1]["ci95_high"])
        runs += taken
    print(f"Erlang C: {best} servers lead by {costs[second] / costs[best] - 1:.1%}. Chosen for {right} of {seeds} seeds, "
          f"with {runs // seeds} runs each. {covered} intervals cover the cost.")
    return right >= 0.95 * seeds


def inventory(devs: Path) -> bool:
    model = EXAMPLES / "inventory.devs.json"
    factors = ("reorder_point=0..40:2", "order_up_to=42..120:2")
    rows, _ = call(devs, "experiment", model, "--sweep", factors[0], "--sweep", factors[1], "--replications", "100", "--seed", "1000")
    costs = {(row["reorder_point"], row["order_up_to"]): float(row["mean"]) for row in rows if row["response"] == "cost"}
    excesses, runs = [], []
    for seed in range(1, 21):
        rows, taken = call(devs, "optimise", model, "--vary", factors[0], "--vary", factors[1], "--minimise", "cost", "--seed", str(seed))
        excesses.append(costs[rows[0]["reorder_point"], rows[0]["order_up_to"]] / min(costs.values()) - 1)
        runs.append(taken)
    print(f"inventory: at most {max(excesses):.2%} above the grid's best over 20 seeds, with {min(runs)} to {max(runs)} runs "
          f"against its {100 * len(costs)}.")
    return max(excesses) <= 0.01 and max(runs) <= 10 * len(costs)


def missed(devs: Path) -> bool:
    return not all([staffing(devs), inventory(devs)])
