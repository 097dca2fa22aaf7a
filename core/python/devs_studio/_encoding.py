"""Python's values as a model file spells them."""
import json
import math
from typing import Any


def plain(value: Any) -> Any:
    """NumPy's values, tuples and ranges as Python's own numbers and lists."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, (list, tuple, range)) else value


def parameter(value: Any) -> Any:
    """JSON has no infinity, so that becomes an expression."""
    if isinstance(value, float) and math.isinf(value):
        return "=inf" if value > 0 else "=-inf"
    return plain(value)


def encoded(data: dict[str, Any]) -> str:
    return json.dumps(data, allow_nan=False, default=lambda other: other.tolist() if hasattr(other, "tolist") else list(other))
