"""Draw a report as an SVG bar chart: a panel for each suite, and in it each benchmark's speed relative to Node.

The background is clear and the colours are mid-tones, because an image can't see the theme of the page it is on.
"""

from html import escape

from results import COMPILERS, Report, Result, compute_mean_speed_ups, select_timed

GREY, BLUE, ORANGE, GREEN = "#7a838e", "#3d86e8", "#e08a1e", "#2fa866"
PANELS_PER_ROW, PANEL_WIDTH, PANEL_GAP = 3, 280, 26
LEGEND_HEIGHT, HEADING_HEIGHT, ROW_HEIGHT, AXIS_HEIGHT = 44, 42, 21, 36
NAME_WIDTH, BAR_WIDTH, BAR_HEIGHT = 106, 128, 12
AXIS_LIMIT = 6  # Longer bars are drawn broken, so that one outlier doesn't flatten the rest.
TITLE = "Speed relative to Node (longer is faster)"


def draw_chart(report: Report) -> str:
    suites = list(report.group_by_suite().items())
    width = PANELS_PER_ROW * (PANEL_WIDTH + PANEL_GAP) - PANEL_GAP
    parts, top = _draw_legend(width), LEGEND_HEIGHT
    for first in range(0, len(suites), PANELS_PER_ROW):
        band = suites[first : first + PANELS_PER_ROW]
        for column, (suite, results) in enumerate(band):
            left = column * (PANEL_WIDTH + PANEL_GAP)
            parts += [f'<g transform="translate({left} {top})">', *_draw_panel(suite, results), "</g>"]
        top += HEADING_HEIGHT + ROW_HEIGHT * max(len(results) for _, results in band) + AXIS_HEIGHT
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" viewBox="0 0 {width} {top}" '
        f'role="img" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="{GREY}">'
    )
    return "\n".join([opening, f"<title>{TITLE}</title>", *parts, "</svg>", ""])


def _draw_legend(width: int) -> list[str]:
    left, y = width - 260, 16
    marks = {
        "jsvm": _draw_bar(left - 8, y, 16),
        "Node": _draw_rule(left + 70, y - 7, y + 7, opacity=1),
        "Bun": _draw_diamond(left + 140, y),
        "C": _draw_dot(left + 210, y),
    }
    labels = [_draw_text(left + 70 * index + 13, y, label) for index, label in enumerate(marks)]
    return [_draw_text(0, y, TITLE, 'font-size="15" font-weight="600"'), *marks.values(), *labels]


def _draw_panel(suite: str, results: list[Result]) -> list[str]:
    bottom = HEADING_HEIGHT + ROW_HEIGHT * len(results)
    parts = [_draw_text(0, 8, suite.capitalize(), 'font-size="14" font-weight="600"')]
    if mean := compute_mean_speed_ups(select_timed(results)).get("node"):
        parts.append(_draw_text(0, 26, f"{mean:.1f}x Node on the mean"))
    for speed in range(AXIS_LIMIT + 1):
        parts.append(_draw_rule(_compute_x(speed), HEADING_HEIGHT, bottom, opacity=0.2))
        label = f"{speed}+" if speed == AXIS_LIMIT else str(speed)
        parts.append(_draw_text(_compute_x(speed), bottom + 10, label, 'text-anchor="middle" font-size="11"'))
    for index, result in enumerate(results):
        parts += _draw_row(result, HEADING_HEIGHT + ROW_HEIGHT * (index + 0.5))
    return [*parts, _draw_rule(_compute_x(1), HEADING_HEIGHT, bottom, opacity=1)]


def _draw_row(result: Result, y: float) -> list[str]:
    parts = [_draw_text(0, y, result.name)]
    if result.failure:
        return [*parts, _draw_text(PANEL_WIDTH, y, "failed", 'text-anchor="end"')]
    node = result.milliseconds["node"]
    speed = node / result.milliseconds["jsvm"]
    if speed <= AXIS_LIMIT:
        parts.append(_draw_bar(NAME_WIDTH, y, _compute_x(speed) - NAME_WIDTH))
    else:
        parts += [_draw_bar(NAME_WIDTH, y, BAR_WIDTH - 11), _draw_bar(NAME_WIDTH + BAR_WIDTH - 8, y, 8)]
    for mark, time in ((_draw_diamond, result.find_fastest(["bun"])), (_draw_dot, result.find_fastest(COMPILERS))):
        if time:
            parts.append(mark(_compute_x(node / time), y))
    label = f"{speed:.1f}x" if speed < 10 else f"{speed:.0f}x"
    return [*parts, _draw_text(PANEL_WIDTH, y, label, f'text-anchor="end" font-weight="600" fill="{BLUE}"')]


def _compute_x(speed: float) -> float:
    return NAME_WIDTH + BAR_WIDTH * min(speed, AXIS_LIMIT) / AXIS_LIMIT


def _draw_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" {attributes}'.rstrip() + f">{escape(text)}</text>"


def _draw_bar(x: float, y: float, width: float) -> str:
    return f'<rect x="{x:.1f}" y="{y - BAR_HEIGHT / 2:.1f}" width="{width:.1f}" height="{BAR_HEIGHT}" fill="{BLUE}"/>'


def _draw_rule(x: float, top: float, bottom: float, opacity: float) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{GREY}" opacity="{opacity}"/>'


def _draw_diamond(x: float, y: float) -> str:
    return f'<path d="M{x:.1f} {y:.1f}m0 -5l5 5l-5 5l-5 -5z" fill="{ORANGE}" stroke="#fff" stroke-width="0.7"/>'


def _draw_dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{GREEN}" stroke="#fff" stroke-width="0.7"/>'
