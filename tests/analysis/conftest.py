import pytest

import texgui


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The pixels of a sample, by its material and angle."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXGUI_CACHE", str(tmp_path_factory.mktemp("samples")))
        folder = texgui.sample_folder()
    return lambda name, angle=30: texgui.read_image(folder / name / f"{name}.{angle:03}.png").pixels
