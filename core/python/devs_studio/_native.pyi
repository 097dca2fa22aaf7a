from typing import Any

FORMAT_VERSION: int

class Error(Exception): ...
class ModelError(Error): ...
class RunError(Error): ...
class ModelWarning(UserWarning): ...

class LiveRun:
    """A run that the program drives. Model.start makes one."""

    @property
    def time(self) -> float:
        """The present time."""
    @property
    def finished(self) -> bool:
        """Whether nothing more will happen unless something is injected."""
    def advance(self, time: float) -> None:
        """Run all that happens up to and at this time, or to the end time if that is sooner."""
    def step(self) -> bool:
        """Deliver what was injected, and run the next new instant. False if nothing was left to happen."""
    def next_output(self, port: str, until: float = ...) -> list[Any]:
        """Run until this port sends, and list what it sent at that instant. Empty if nothing came by `until`."""
    def inject(self, port: str, value: object = True) -> None:
        """Send a value to an input of the root, or to '/block.port'. It arrives now, with the next move."""
    def __getitem__(self, address: str) -> Any:
        """A variable, or a port's last message. None if it has no value yet."""
    def fork(self) -> LiveRun:
        """An independent run from here on, with the same random numbers to come."""

def upgraded(json: bytes) -> str: ...
def imported(path: str) -> str: ...
def save(path: str, json: str) -> None: ...
def check(source: dict[str, object]) -> list[str]: ...
def run(source: dict[str, object], options: dict[str, object]) -> dict[str, Any]: ...
def experiment(source: dict[str, object], options: dict[str, object]) -> dict[str, Any]: ...
def start(source: dict[str, object], options: dict[str, object]) -> LiveRun: ...
