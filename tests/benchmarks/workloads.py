"""The models that bench.py times, as the contents of model files."""
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Wire = tuple[str, str]

PROJECT = Path(__file__).resolve().parents[2]

STARTER: Json = {"outputs": ["out"], "script": [
    "function init() return { sigma = 0 } end",
    "function ta(s) return s.sigma end",
    "function internal(s) emit('out', 0); s.sigma = inf end"]}

# The twin of benchmark.Phold.
SCRIPTED_PHOLD: Json = {
    "inputs": ["in"], "outputs": [f"out{k}" for k in range(4)], "parameters": {"seed": 1}, "script": [
        "local outputs = { [0] = 'out0', 'out1', 'out2', 'out3' }",
        "local function nextDraw(s)",
        "  s.x = (1103515245 * s.x + 12345) & 0x7fffffff",
        "  return s.x >> 8",
        "end",
        "local function takeToken(s) s.sigma = nextDraw(s) % 1000000 + 1; s.port = nextDraw(s) % 4 end",
        "function init(p) local s = { tokens = 1, x = p.seed }; takeToken(s); return s end",
        "function ta(s) return s.sigma end",
        "function output(s) emit(outputs[s.port], 1) end",
        "function internal(s)",
        "  s.tokens = s.tokens - 1",
        "  if s.tokens == 0 then s.sigma = inf else takeToken(s) end",
        "end",
        "function external(s, e, bag)",
        "  if s.tokens > 0 then s.sigma = s.sigma - e else takeToken(s) end",
        "  s.tokens = s.tokens + #bag",
        "end"]}


def model_file(types: Json, until: float) -> Json:
    return {"format": "devs-studio", "version": 1, "root": "Main", "simulation": {"resolution": 1, "until": until},
            "types": types}


def level(members: dict[str, str], wires: list[Wire]) -> Json:
    return {"inputs": ["in1", "in2"], "outputs": ["out1", "out2"],
            "components": [{"name": name, "type": kind} for name, kind in members.items()],
            "couplings": [{"from": start, "to": end} for start, end in wires]}


def stone_rows(kind: str, width: int) -> tuple[list[list[str]], list[Wire]]:
    """The atomics of one DEVStone level, row by row, and the wires that touch them."""
    lengths = [width - 1] + (list(range(width - 1, 0, -1)) if kind == "HOmod" else [])
    rows = [[f"s{row}x{column}" for column in range(length)] for row, length in enumerate(lengths)]
    top = rows[0]
    wires = [("in2" if kind.startswith("HO") else "in1", f"{stone}.in") for stone in top]
    if kind in ("HI", "HO"):
        wires += [(f"{top[index - 1]}.out", f"{top[index]}.in") for index in range(1, len(top))]
    if kind.startswith("HO"):
        wires += [(f"{stone}.out", "out2" if kind == "HO" else "inner.in2") for stone in top]
    for above, row in zip(rows, rows[1:]):
        wires.append(("in2", f"{row[0]}.in"))
        for column, stone in enumerate(row):
            wires += [(f"{stone}.out", f"{target}.in") for target in (top if above is top else [above[column + 1]])]
    return rows, wires


def devstone(kind: str, width: int, depth: int) -> Json:
    """DEVStone (Glinsky and Wainer, 2005), wired as in xDEVS."""
    rows, wires = stone_rows(kind, width)
    wires += [("in1", "inner.in1"), ("inner.out1", "out1")] + ([("in1", "inner.in2")] if kind == "HO" else [])
    stones = {stone: "benchmark.Stone" for row in rows for stone in row}
    types = {"Depth1": level({"core": "benchmark.Stone"}, [("in1", "core.in"), ("core.out", "out1")])}
    types |= {f"Depth{n + 1}": level({"inner": f"Depth{n}"} | stones, wires) for n in range(1, depth)}
    main = level({"starter": "Starter", "outer": f"Depth{depth}"},
                 [("starter.out", "outer.in1"), ("starter.out", "outer.in2")])
    return model_file(types | {"Starter": STARTER, "Main": main}, 1)


def phold(count: int, until: float, scripted: bool = False) -> Json:
    stride = count // 4 + 3
    main = level({f"n{n}": "Phold" if scripted else "benchmark.Phold" for n in range(count)},
                 [(f"n{n}.out{k}", f"n{(7 * n + k * stride + 1) % count}.in") for n in range(count) for k in range(4)])
    for seed, component in enumerate(main["components"], start=1):
        component["parameters"] = {"seed": seed}
    return model_file({"Main": main} | ({"Phold": SCRIPTED_PHOLD} if scripted else {}), until)


def nested_chain(digits: int) -> Json:
    """A chain of 10^digits atomics, made of types that each hold ten of the one below."""
    types: Json = {}
    for power in range(1, digits + 1):
        kind, inlet, outlet = ("benchmark.Stone", "in", "out") if power == 1 else (f"Ten{power - 1}", "in1", "out1")
        starts = ["in1"] + [f"c{n}.{outlet}" for n in range(10)]
        ends = [f"c{n}.{inlet}" for n in range(10)] + ["out1"]
        types["Main" if power == digits else f"Ten{power}"] = level({f"c{n}": kind for n in range(10)},
                                                                    list(zip(starts, ends)))
    return model_file(types, 1)


def stored(path: str, until: float) -> Json:
    """A model of the project's, with another end time."""
    model: Json = json.loads((PROJECT / path).read_text())
    model.setdefault("simulation", {})["until"] = until
    return model


def growing_list(length: int) -> Json:
    return stored("tests/cases/strain/growing-list.devs.json", length)


def delays(count: int) -> Json:
    members = [{"name": f"d{index}", "type": "queueing.Delay"} for index in range(count)]
    return model_file({"Main": {"components": members}}, 1)


def example(name: str, until: float, **parameters: object) -> Json:
    model = stored(f"resources/examples/{name}.devs.json", until)
    model["types"][model["root"]].setdefault("parameters", {}).update(parameters)
    return model


def typed(equations: list[str], until: float, **parameters: float) -> Json:
    values: Json = {"equations": equations}
    block = {"name": "e", "type": "signal.Equations", "parameters": values | parameters}
    model = example("lotka-volterra", until)
    model["types"][model["root"]] = {"components": [block]}
    del model["plots"]
    return model


def typed_lotka_volterra(quantum: float) -> Json:
    """The `lotka-volterra` example as one Equations block."""
    return typed(["x' = 0.1*x - 0.1*x*y", "y' = 0.1*x*y - 0.1*y", "x(0) = 0.5", "y(0) = 0.5"], 100, quantum=quantum)


def typed_pendulums(count: int) -> Json:
    """A row of slow pendulums, of which the first is shaken by a spring a hundred times as fast."""
    pendulums = [f"a{n}'' = 0.01*a{n - 1} - 0.2*sin(a{n}); a{n}(0) = sin({n * n})" for n in range(1, count + 1)]
    return typed(["a0'' = -1600*a0; a0(0) = 1", *pendulums], 50)


def busy_queue(jobs: int) -> Json:
    """M/M/1 at a load of 0.9."""
    return example("mmc", jobs / 0.9, arrival_mean=1 / 0.9, service_mean=1)


def scripted_queue(jobs: int) -> Json:
    """The same with a script in place of the Station."""
    model = busy_queue(jobs)
    script = ["function init() return { line = {}, first = 1, last = 0, due = inf } end",
              "function ta(s) return at(s.due) end",
              "function output(s) emit('out', s.line[s.first]) end",
              "function internal(s)",
              "  s.line[s.first], s.first = nil, s.first + 1",
              "  s.due = s.first <= s.last and now() + random.exponential(1) or inf",
              "end",
              "function external(s, e, bag)",
              "  for _, job in bag:each('in') do s.last = s.last + 1; s.line[s.last] = job end",
              "  if s.due == inf then s.due = now() + random.exponential(1) end",
              "end"]
    model["types"]["Server"] = {"inputs": ["in"], "outputs": ["out"], "script": script}
    model["types"][model["root"]]["components"][1] = {"name": "station", "type": "Server"}
    return {key: value for key, value in model.items() if key not in ("plots", "experiment")}


def ten_stations(jobs: int) -> Json:
    """Ten Stations in a row. After each, a tenth of the jobs go round again, and the last two share a Pool."""
    def block(name: str, kind: str, **parameters: object) -> Json:
        return {"name": name, "type": f"queueing.{kind}", "parameters": parameters}

    def exponential(mean: float) -> Json:
        return {"distribution": "exponential", "mean": mean}

    members = [block("jobs", "Source", interval=exponential(1)), block("pool", "Pool", units=8),
               block("seize", "Seize"), block("release", "Release"), block("end", "Sink")]
    wires = [("jobs.out", "s0.in"), ("seize.request", "pool.request"), ("pool.grant", "seize.grant"),
             ("seize.out", "s8.in"), ("release.release", "pool.release"), ("release.out", "end.in")]
    for index in range(10):
        members += [block(f"s{index}", "Station", service=exponential(0.7)), block(f"r{index}", "Router", weights=[9, 1])]
        onward = {7: "seize.in", 9: "release.in"}.get(index, f"s{index + 1}.in")
        wires += [(f"s{index}.out", f"r{index}.in"), (f"r{index}.out1", onward), (f"r{index}.out2", f"s{index}.in")]
    return model_file({"Main": level({}, wires) | {"components": members}}, jobs) | {"simulation": {"until": jobs}}


def life(side: int, generations: int, scripted: bool = False) -> Json:
    """Conway's Life on a torus, from a soup in which 3 cells of 8 are alive."""
    soup = "=(i * i * 7919 + j * j * 104729 + i * j * 31) % 1009 % 8 < 3"
    model = example("life", generations, size=side)
    main = model["types"]["Life"]
    main["couplings"][0]["wrap"] = True
    main["components"][0]["parameters"]["initial"] = soup
    if not scripted:
        main["components"][0] |= {"type": "benchmark.Life", "parameters": {"alive": soup}}
        main["couplings"][0] |= {"from": "cell.out", "to": "cell.in"}
        del model["plots"]
    return model


def short_lives(count: int, at_once: int) -> Json:
    return example("elastic-servers", count, service_mean=at_once)
