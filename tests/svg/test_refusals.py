import gzip

import numpy as np
import pytest
from svg.helpers import document, square, styled

UNSUPPORTED = [
    ("text", "<text><tspan>t</tspan></text>"),
    ("an image", '<image href="a.png"/>'),
    ("a foreign object", '<foreignObject width="9" height="9"><p/></foreignObject>'),
    ("a filter", '<filter id="f"/>' + square('filter="url(#f)"')),
    ("a filter", square('style="filter:blur(2px)"')),
    ("a filter", square('style="-webkit-filter:blur(2px)"')),
    ("a CSS motion path", square('style="offset-path:circle(5px)"')),
    ("the CSS property 'all'", square('style="all:initial"')),
    ("display: contents", '<g display="contents"/>'),
    ("a mask", '<mask id="m"/>' + square('mask="url(#m)"')),
    ("a pattern", '<pattern id="p"/>' + square('fill="url(#p)"')),
    ("a marker", '<marker id="m"/><path d="M11 11h5v5" style="marker:url(#m)"/>'),
    ("a blend mode", square('style="mix-blend-mode:multiply"')),
    ("a CSS shape as a clip", square('clip-path="circle(50%)"')),
    ("a computed CSS value", square('stroke-width="calc(1px + 1px)"')),
    ("a CSS colour function", square('fill="oklch(.5 .1 9)"')),
    ("a CSS selector", styled("g:has(a){fill:red}", "")),
    ("a CSS media query", styled("@media (min-width:9px){g{fill:red}}", "")),
    ("a style sheet in another file", styled("@import 'a.css';", "")),
    ("a reference to another file", '<use href="in.svg#r"/>'),
]


@pytest.mark.parametrize(("feature", "body"), UNSUPPORTED)
def test_an_unsupported_feature_is_named_or_skipped(cli, render, refusal, feature, body):
    source = document(body + square())
    assert f"line 2: {feature}" in refusal(source)
    assert feature in cli("render", "in.svg", "-o", "out.png", "--skip-unsupported").stderr
    assert np.array_equal(render(source, "--skip-unsupported"), render(document(square())))


def test_no_other_file_is_read(render, refusal, tmp_path):
    (tmp_path / "part.xml").write_text(square())
    source = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{tmp_path}/part.xml">]>' + document("&e;")
    assert "an entity in another file" in refusal(source)
    assert not render(source, "--skip-unsupported").any()


def chain(link, count):
    return "".join(link.format(i + 1, i) for i in range(count))


def with_entities(link, count):
    return f'<!DOCTYPE svg [<!ENTITY e0 "<g/>">{chain(link, count)}]>' + document(f"&e{count};")


def with_uses(link, count, first="<g id='u0'/>"):
    return document(f'<defs>{first}{chain(link, count)}</defs><use href="#u{count}"/>')


BAD = {
    "cut short": ("line 2, column 1: not valid XML", lambda: document("<rect ")[:-6]),
    "empty": ("not valid XML", lambda: ""),
    "html": ("root element", lambda: "<html/>"),
    "compressed": ("gunzip", lambda: gzip.compress(document("").encode())),
    "no size": ("size is 0 by 9", lambda: document("", 'width="0" height="9"')),
    "overflow": ("too large", lambda: document(square('transform="scale(1e200) scale(1e200)"'))),
    "deep": ("limit of 1024", lambda: document("<g>" * 100_000 + "</g>" * 100_000)),
    "deep layers": ("limit of 64", lambda: document('<g opacity=".9">' * 65 + square() + "</g>" * 65)),
    "deep uses": ("limit of 1024", lambda: with_uses('<use id="u{}" href="#u{}"/>', 100_000)),
    "deep entities": ("limit of 4096", lambda: with_entities('<!ENTITY e{} "&e{};">', 100_000)),
    "entity bomb": ("limit", lambda: with_entities('<!ENTITY e{0} "' + "&e{1};" * 10 + '">', 10)),
    "use bomb": (
        "limit of work",
        lambda: with_uses('<g id="u{0}">' + '<use href="#u{1}"/>' * 10 + "</g>", 10, square('id="u0"')),
    ),
    "paint bomb": (
        "whole images",
        lambda: with_uses(
            '<g id="u{0}">' + '<use href="#u{1}"/>' * 10 + "</g>",
            4,
            '<path id="u0" d="M0 0' + "l40 40-40-40" * 200 + '"/>',
        ),
    ),
    "clip bomb": (
        "limit of work",
        lambda: document(
            chain('<clipPath id="c{0}">' + square('clip-path="url(#c{1})"') * 10 + "</clipPath>", 10)
            + square('clip-path="url(#c10)"')
        ),
    ),
    "selector bomb": (
        "limit of work",
        lambda: document(styled("a " + "g " * 50 + "{fill:red}", "<g>" * 100 + "</g>" * 100)),
    ),
    "dashes": ("dashes", lambda: document('<path d="M0 9h40" stroke="red" stroke-dasharray="1e-8"/>')),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_refused(refusal, name):
    message, make = BAD[name]
    assert message in refusal(make())


def test_dashes_out_of_sight_are_free(render):
    line = '<path d="M-{0} 9H{0}" stroke="red" stroke-width="2" stroke-dasharray="2"/>'
    assert np.array_equal(render(document(line.format("4e10"))), render(document(line.format("40"))))
