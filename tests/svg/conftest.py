import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def render(cli, tmp_path):
    """Gives the premultiplied pixels of a document, which is text or bytes."""

    def run(source, *options, width=40):
        (tmp_path / "in.svg").write_bytes(source.encode() if isinstance(source, str) else source)
        cli("render", "in.svg", "-o", "out.png", "--width", width, *options)
        with Image.open(tmp_path / "out.png") as image:
            return np.asarray(image.convert("RGBA").convert("RGBa")).astype(int)

    return run


@pytest.fixture
def refusal(cli, tmp_path):
    """Gives the message with which a document is refused."""

    def run(source):
        (tmp_path / "in.svg").write_bytes(source.encode() if isinstance(source, str) else source)
        message = cli("render", "in.svg", "-o", "refused.png", "--width", 40, status=1).stderr
        assert "in.svg" in message
        assert not (tmp_path / "refused.png").exists()
        return message

    return run
