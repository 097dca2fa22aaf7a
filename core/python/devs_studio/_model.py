from __future__ import annotations

import json
import os
import textwrap
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native, _outline
from ._encoding import encoded, parameter, plain
from ._results import Experiment, Run

if TYPE_CHECKING:
    import pandas


def load(path: str | os.PathLike[str], *, trust_fmus: bool = False) -> Model:
    """Read a .devs.json file, or convert a .pdm file of PowerDEVS. FMUs are native code, and run only with `trust_fmus`."""
    model = Model(trust_fmus=trust_fmus)
    try:
        file = Path(path).absolute()
        is_foreign = file.suffix.lower() == ".pdm"
        model.data = json.loads(_native.imported(str(file)) if is_foreign else _native.upgraded(file.read_bytes()))
    except _native.ModelError as error:
        raise _native.ModelError(f"{path}: {error}") from None
    model.folder = Path(path).absolute().parent
    return model


def listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def parameters_of(given: Mapping[str, object] | None) -> dict[str, Any]:
    return {name: parameter(value) for name, value in (given or {}).items()}


def input_bytes(given: pandas.DataFrame | str | os.PathLike[str] | None) -> bytes | None:
    if isinstance(given, (str, os.PathLike)):
        return Path(given).read_bytes()
    return None if given is None else bytes(given.to_csv(index=False), "utf-8")


class Model:
    """A model to build, save and run. `data` is its file as a dict, and may be changed at will."""

    def __init__(self, name: str = "Model", *, inputs: Sequence[str] = (), outputs: Sequence[str] = (),
                 parameters: Mapping[str, object] | None = None, until: float | None = None,
                 trust_fmus: bool = False) -> None:
        self.data: dict[str, Any] = {"format": "devs-studio", "version": _native.FORMAT_VERSION, "root": name,
                                     "simulation": {} if until is None else {"until": until}, "types": {}}
        self.folder = Path.cwd()
        """Where the tables and FMUs that it names are."""
        self.trust_fmus = trust_fmus
        self._places: dict[tuple[str | None, str], int] = {}
        self.define(name, inputs=inputs, outputs=outputs, parameters=parameters)

    def define(self, name: str, script: str | None = None, *, inputs: Sequence[str] = (), outputs: Sequence[str] = (),
               parameters: Mapping[str, object] | None = None) -> None:
        """Add a type: an atomic in Lua or, with no script, a coupled type to fill through `within`."""
        if name in self.data["types"]:
            raise ValueError(f"the model has a type '{name}' already")
        body = {} if script is None else {"script": textwrap.dedent(script).strip("\n").split("\n")}
        self.data["types"][name] = {"inputs": listed(inputs), "outputs": listed(outputs),
                                    "parameters": parameters_of(parameters), **body}

    def add(self, name: str, type: str, /, *, count: object = None, within: str | None = None,
            **parameters: object) -> None:
        """Add a component, such as add("till", "queueing.Station", servers=2). A count makes it an array.
        One that was added under that name is replaced, and keeps its place and its wires."""
        array = {} if count is None else {"count": plain(count)}
        component = {"name": name, "type": type, **array, "parameters": parameters_of(parameters)}
        components = self._type(within).setdefault("components", [])
        place = self._places.setdefault((within, name), len(components))
        if [other["name"] for other in components[place:place + 1]] == [name]:
            components[place] = component
        else:
            self._places[within, name] = len(components)
            components.append(component)

    def connect(self, source: str, target: str, /, *, within: str | None = None, **keys: object) -> None:
        """Add a coupling, such as connect("door.out", "till.in"). `keys` are the file's, such as pattern="next"."""
        self._type(within).setdefault("couplings", []).append({"from": source, "to": target, **plain(keys)})

    def check(self) -> list[str]:
        """Every fault and warning, without running anything."""
        return _native.check(self._source())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, whole or not at all. The window lays out components that have no position."""
        try:
            _native.save(str(Path(path).absolute()), encoded(self.data))
        except OSError as error:
            raise OSError(f"{path}: cannot be written: {error}") from None
        folder = Path(path).absolute().parent
        if folder != self.folder and '"file": ' in encoded(self.data):
            warnings.warn(f"the files that the model names must be copied to {folder}", _native.ModelWarning, 2)

    def run(self, until: float | str | None = None, *, seed: int | None = None,
            set: Mapping[str, object] | None = None, watch: str | Iterable[str] = (), every: float | None = None,
            trace: bool = False, jobs: bool = False, warmup: float | str | None = None, replication: int = 0,
            input: pandas.DataFrame | str | os.PathLike[str] | None = None) -> Run:
        """Run to the end, as `devs run` does. `input` has the columns time, port and value."""
        return Run(_native.run(self._source(), {
            "until": until, "seed": seed, "set": set or {}, "watch": listed(watch), "every": every, "trace": trace,
            "jobs": jobs, "warmup": warmup, "replication": replication, "input": input_bytes(input)}))

    def start(self, until: float | str | None = None, *, seed: int | None = None,
              set: Mapping[str, object] | None = None, replication: int = 0,
              input: pandas.DataFrame | str | os.PathLike[str] | None = None) -> _native.LiveRun:
        """A run at time 0, to step, feed, read and fork. With until=math.inf it has no end time."""
        return _native.start(self._source(), {"until": until, "seed": seed, "set": set or {},
                                              "replication": replication, "input": input_bytes(input)})

    def experiment(self, replications: int | None = None, *, sweep: Mapping[str, Iterable[object]] | None = None,
                   responses: str | Iterable[str] = (), precision: str | None = None,
                   until: float | str | None = None, seed: int | None = None, set: Mapping[str, object] | None = None,
                   warmup: float | str | None = None, threads: int | None = None,
                   input: pandas.DataFrame | str | os.PathLike[str] | None = None) -> Experiment:
        """Replicate each combination of the swept values, as `devs experiment` does. With no responses, it is the
        experiment saved in the model."""
        return Experiment(_native.experiment(self._source(), {
            "replications": replications, "sweep": sweep, "responses": listed(responses), "precision": precision,
            "until": until, "seed": seed, "set": set or {}, "warmup": warmup, "threads": threads,
            "input": input_bytes(input)}))

    def _type(self, name: str | None) -> dict[str, Any]:
        found: dict[str, Any] | None = self.data["types"].get(name or self.data["root"])
        if found is None:
            raise ValueError(f"the model has no type '{name}'. Define it first")
        return found

    def _source(self) -> dict[str, object]:
        return {"json": encoded(self.data), "folder": str(self.folder), "trust_fmus": self.trust_fmus}

    def __repr__(self) -> str:
        return _outline.as_text(self.data)

    def _repr_html_(self) -> str:
        return _outline.as_html(self.data)
