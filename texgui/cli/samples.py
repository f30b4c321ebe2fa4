from texgui.cli import options
from texgui.cli.reporting import finish


def samples(as_json: options.AsJson = False) -> None:
    """Print the folder of the sample library."""
    from texgui.samples import sample_folder

    folder = sample_folder()
    finish(as_json, {"folder": folder}, [folder])
