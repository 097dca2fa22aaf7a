"""Load, build and run DEVS Studio models, with the numbers of the `devs` command.

    import devs_studio as devs
    devs.load("mmc.devs.json").run(until=1000).results
"""
from ._model import Model, load
from ._native import Error, LiveRun, ModelError, ModelWarning, RunError
from ._results import Experiment, Run

__all__ = ["Error", "Experiment", "LiveRun", "Model", "ModelError", "ModelWarning", "Run", "RunError", "load"]
