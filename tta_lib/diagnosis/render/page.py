"""A report as HTML: for a notebook, or as a page that stands alone."""

import html
import re
from collections.abc import Iterable

from tta_lib.diagnosis.render.parts import Finding, Paragraph, Report, Section
from tta_lib.diagnosis.render.words import printable

OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="tta-course">\n'
COLOURS = {"helps": "#0072B2", "hurts": "#D55E00", "unclear": "#808080"}
MOST_NUMBERED = 12  # a larger heat map keeps its numbers in tooltips

# Text takes the colour of its surroundings, so that a dark theme works too.
STYLE = """<style>
div.tta-report { max-width: 56em; line-height: 1.45; overflow-wrap: anywhere }
div.tta-report p { margin: .5em 0 }
div.tta-report .finding { display: flex; flex-wrap: wrap; align-items: center; gap: 0 1.5em;
  margin: .5em 0; padding: .3em .8em; border-left: 6px solid; background: #8881 }
div.tta-report .finding > div { flex: 1 1 22em }
div.tta-report .finding b { display: block; font-size: 1.2em }
div.tta-report .warning { padding: .3em .8em; border-left: 6px solid #E69F00;
  background: #E69F0022 }
div.tta-report .advice { padding: .3em .8em; border: 1px solid #888 }
div.tta-report summary { display: list-item; margin-top: .4em; font-weight: bold; cursor: pointer }
div.tta-report .scroll { overflow-x: auto }
div.tta-report table { margin: .5em 0 !important; border-collapse: collapse; table-layout: auto;
  font-size: inherit; font-variant-numeric: tabular-nums; overflow-wrap: normal }
div.tta-report th, div.tta-report td { padding: .2em .7em; text-align: right;
  border-bottom: 1px solid #8884 }
div.tta-report th:first-child { text-align: left; font-weight: normal; white-space: nowrap }
@media print { div.tta-report details::details-content { content-visibility: visible }
  div.tta-report .scroll { overflow-x: visible } }
</style>"""


def whole_page(report: Report, source: str | None, notes: Iterable[str]) -> str:
    origin = f"<p>Predictions from <b>{escape(printable(source))}</b></p>\n" if source else ""
    warnings = [Paragraph(printable(note), "Warning") for note in notes]
    report = report._replace(summary=[*warnings, *report.summary])
    return (
        f'{OPENING}<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n<title>Diagnosis of test-time augmentation</title>\n'
        "<style>:root { color-scheme: light dark } details { margin-top: 1.5em }\n"
        "body { max-width: 56em; margin: 2em auto; padding: 0 1em; font-family: system-ui, "
        "sans-serif } summary { font-size: 1.2em }</style>\n"
        f"<h1>Does test-time augmentation help?</h1>\n{origin}"
        f"{fragment(report, unfolded=True)}\n</html>\n"
    )


def fragment(report: Report, *, unfolded: bool) -> str:
    parts = [
        *(_finding(p) if isinstance(p, Finding) else _paragraph(p) for p in report.summary),
        *(_section(section, unfolded) for section in report.sections),
    ]
    return "\n".join([STYLE, '<div class="tta-report tex2jax_ignore">', *parts, "</div>"])


def escape(text: str) -> str:
    """Neither markup nor, in a notebook, mathematics: MathJax does not read across elements."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def _paragraph(paragraph: Paragraph) -> str:
    text, label = escape(paragraph.text), paragraph.label
    if paragraph.has_symbols:
        text = text.replace("rho", "ρ")
    return f'<p class="{label.lower()}"><b>{label}.</b> {text}</p>' if label else f"<p>{text}</p>"


def _finding(finding: Finding) -> str:
    colour = COLOURS[finding.verdict]
    picture = _picture(finding.interval, colour) if finding.interval else ""
    return (
        f'<div class="finding" style="border-color: {colour}"><div>'
        f"<b>{escape(finding.headline)}.</b> "
        f"{'<br>'.join(map(escape, finding.evidence))}</div>{picture}</div>"
    )


def _picture(interval: list[float], colour: str) -> str:
    reach = max(map(abs, interval))
    left, right = (round(100 + 88 * end / reach) for end in interval)
    return (
        '<svg width="200" height="44" role="img" aria-label="The gain and its interval" '
        'font-size="12" fill="currentColor" text-anchor="middle">'
        '<path d="M4 16H196M100 3V29" stroke="#888"/>'
        f'<path d="M{left} 16H{right}" stroke="{colour}" stroke-width="4"/>'
        f'<circle cx="{(left + right) / 2:g}" cy="16" r="5" fill="{colour}"/>'
        '<text x="40" y="41">hurts</text><text x="100" y="41">0</text>'
        '<text x="160" y="41">helps</text></svg>'
    )


def _section(section: Section, unfolded: bool) -> str:
    header, *body = section.table
    rows = ["".join(f'<th scope="col">{escape(cell)}</th>' for cell in header)]
    for i, (label, *cells) in enumerate(body):
        row = [f"<td>{cell}</td>" for cell in cells]
        if section.shades:
            pairs = zip(cells, section.shades[i], strict=True)
            row = [_shaded(cell, shade, len(cells) <= MOST_NUMBERED) for cell, shade in pairs]
        rows.append(f'<th scope="row">{escape(label)}</th>{"".join(row)}')
    title = section.title.replace("Gamma", "Γ")
    return "\n".join(
        [
            f"<details{' open' if unfolded else ''}><summary>{title}</summary>",
            '<div class="scroll"><table>',
            *(f"<tr>{row}</tr>" for row in rows),
            "</table></div>",
            *(f"<p>{escape(note)}</p>" for note in section.notes),
            "</details>",
        ]
    )


def _shaded(number: str, shade: float, numbered: bool) -> str:
    """From white at zero to blue, or to vermilion below zero. Black reads on all of them."""
    full = (30, 135, 200) if shade >= 0 else (213, 94, 0)
    colour = "".join(f"{round(255 + abs(shade) * (part - 255)):02x}" for part in full)
    style = f'style="background-color: #{colour}; color: #000"'
    return f"<td {style}>{number}</td>" if numbered else f'<td {style} title="{number}"></td>'
