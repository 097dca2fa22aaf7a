"""The command line's CSV files, as DataFrames."""
from __future__ import annotations

import io
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._native import RunError

if TYPE_CHECKING:
    import pandas


class Tables:
    def __init__(self, outcome: dict[str, Any]) -> None:
        self._outcome = outcome
        if outcome["failures"]:
            error = RunError("\n".join(outcome["failures"]))
            setattr(error, "partial", self)
            raise error

    def _frame(self, name: str, asked_by: str = "", texts: tuple[str, ...] = ()) -> pandas.DataFrame:
        import pandas  # It is slow to load, and a live run does not need it.

        if name not in self._outcome:
            raise ValueError(f"this run has no {name}. Ask for that with {asked_by}")
        return pandas.read_csv(io.BytesIO(self._outcome[name]), dtype=dict.fromkeys(texts, str), low_memory=False,
                               float_precision="round_trip", keep_default_na=False, na_values=["", "nan"])


class Run(Tables):
    """What Model.run gives."""

    @cached_property
    def results(self) -> pandas.DataFrame:
        """The blocks' results, in the columns model, measure and value."""
        return self._frame("results")

    @cached_property
    def table(self) -> pandas.DataFrame:
        """The time, and a column for each watched address."""
        return self._frame("table", "watch=[...]")

    @cached_property
    def trace(self) -> pandas.DataFrame:
        """A row for each event."""
        return self._frame("trace", "trace=True", texts=("name",))

    @cached_property
    def jobs(self) -> pandas.DataFrame:
        """A row for each job, with its attributes and its times at each step."""
        return self._frame("jobs", "jobs=True")


class Experiment(Tables):
    """What Model.experiment gives."""

    @cached_property
    def summary(self) -> pandas.DataFrame:
        """A mean with its 95% interval for each scenario and response."""
        return self._frame("summary")

    @cached_property
    def runs(self) -> pandas.DataFrame:
        """A row for each run."""
        return self._frame("runs")

    @cached_property
    def differences(self) -> pandas.DataFrame:
        """Each other scenario's paired difference from the first."""
        return self._frame("differences")

    @property
    def notes(self) -> list[str]:
        """What there is to say about the whole, such as whether a precision was reached."""
        return list(self._outcome["notes"])
