"""The files that keep a report's chart.

A whole class runs simulations at once, so theirs is kept as an SVG that is cheap to write, with the data from which
matplotlib draws the PNG if someone asks for it.
"""

import json
from typing import TYPE_CHECKING

from engine.charts.style import encode, house_style
from engine.lab.figures import draw_tally
from engine.lab.report import Report
from engine.lab.simulation import Simulation
from engine.lab.tally import Tally
from engine.lab.tally_svg import tally_svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def data_file(name: str) -> str:
    return f"{name}-chart.json"


def chart_files(report: Report, name: str) -> dict[str, bytes]:
    """`NAME.svg`, and either `NAME.png` or its `data_file`."""
    if not isinstance(report, Simulation) or report.recording:
        with house_style():
            figure = report.figure()
        return {f"{name}.{image_type}": encode(figure, image_type) for image_type in ("png", "svg")}
    title, rival = report.heading(), (report.names[1], report.rival) if report.rival else None
    data = {
        "title": title,
        "tally": report.tally.as_json(),
        "rival": {"name": rival[0], "tally": rival[1].as_json()} if rival else None,
    }
    return {f"{name}.svg": tally_svg(report.tally, title, rival).encode(), data_file(name): json.dumps(data).encode()}


def figure_from(data_file_content: bytes) -> "Figure":
    data = json.loads(data_file_content)
    rival = (data["rival"]["name"], Tally.from_json(data["rival"]["tally"])) if data["rival"] else None
    return draw_tally(Tally.from_json(data["tally"]), data["title"], rival)
