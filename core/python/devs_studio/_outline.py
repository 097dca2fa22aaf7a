"""A model at a glance."""
import html
import json
import textwrap
from typing import Any

MOST_ROWS = 60


def rows_of(data: dict[str, Any]) -> list[tuple[str, str, str, str]]:
    """Each of the root's components, with its type, its parameters and where it sends."""
    root = data["types"].get(data["root"], {})
    components = root.get("components", [])
    rows = []
    for component in components[:MOST_ROWS]:
        name = component.get("name", "")
        count = f" × {component['count']}" if "count" in component else ""
        targets = [wire["to"] for wire in root.get("couplings", []) if wire["from"].startswith((name + ".", name + "["))]
        rows.append((name + count, component.get("type", ""), settings_in(component), ", ".join(targets)))
    if len(components) > MOST_ROWS:
        rows.append((f"{len(components) - MOST_ROWS} more", "", "", ""))
    return rows


def settings_in(holder: dict[str, Any]) -> str:
    settings = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in holder.get("parameters", {}).items())
    return textwrap.shorten(", ".join(settings), 200, placeholder=" …")


def as_text(data: dict[str, Any]) -> str:
    heading = f"Model {data['root']}({settings_in(data['types'].get(data['root'], {}))})"
    lines = [f"  {name}: {kind}({settings})" + (f" → {targets}" if targets else "")
             for name, kind, settings, targets in rows_of(data)]
    return "\n".join([heading, *lines])


def as_html(data: dict[str, Any]) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align: left">{html.escape(cell)}</{tag}>' for cell in cells) + "</tr>"

    root = data["types"].get(data["root"], {})
    paragraphs = "".join(f"<p>{html.escape(text)}</p>" for text in (root.get("description"), settings_in(root)) if text)
    table = row("th", ("component", "type", "parameters", "sends to")) + "".join(row("td", cells) for cells in rows_of(data))
    # The class keeps a notebook from reading dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{html.escape(data["root"])}</b>{paragraphs}<table>{table}</table></div>'
