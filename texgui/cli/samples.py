from texgui.cli import options
from texgui.cli.reporting import finish


def samples(as_json: options.AsJson = False) -> None:
    """Print the folder of the sample library."""
    from texgui.locations import cache_folder, lasts
    from texgui.samples import sample_folder

    if not lasts(cache_folder()):
        raise OSError("The cache folder cannot be written. Set TEXGUI_CACHE to one that can.")
    folder = sample_folder()
    finish(as_json, {"folder": folder}, [folder])
