"""Texture descriptors, search and evaluation. Importing this loads neither Qt nor numba."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# No name may be that of a module of this package, which would replace it once imported.
_HOMES = {
    "Distortion": "texgui.analysis.distortion",
    "Library": "texgui.search.library",
    "Region": "texgui.regions",
    "classify": "texgui.evaluation.api",
    "compare": "texgui.analysis.api",
    "describe": "texgui.descriptors",
    "evaluate_classification": "texgui.evaluation.api",
    "evaluate_retrieval": "texgui.evaluation.api",
    "features": "texgui.analysis.api",
    "find_defects": "texgui.analysis.api",
    "find_texture": "texgui.analysis.api",
    "hits_table": "texgui.analysis.measure",
    "load_preset": "texgui.presets",
    "load_project": "texgui.project_file",
    "make_descriptor": "texgui.analysis.api",
    "maps": "texgui.descriptors",
    "read_image": "texgui.io.images",
    "read_region": "texgui.analysis.api",
    "sample_folder": "texgui.samples",
    "save_project": "texgui.project_file",
    "sweep": "texgui.evaluation.api",
    "write_maps": "texgui.io.maps",
    "write_results": "texgui.evaluation.results",
    "write_table": "texgui.io.tables",
}

if TYPE_CHECKING:
    from texgui.analysis.api import compare as compare
    from texgui.analysis.api import features as features
    from texgui.analysis.api import find_defects as find_defects
    from texgui.analysis.api import find_texture as find_texture
    from texgui.analysis.api import make_descriptor as make_descriptor
    from texgui.analysis.api import read_region as read_region
    from texgui.analysis.distortion import Distortion as Distortion
    from texgui.analysis.measure import hits_table as hits_table
    from texgui.descriptors import describe as describe
    from texgui.descriptors import maps as maps
    from texgui.evaluation.api import classify as classify
    from texgui.evaluation.api import evaluate_classification as evaluate_classification
    from texgui.evaluation.api import evaluate_retrieval as evaluate_retrieval
    from texgui.evaluation.api import sweep as sweep
    from texgui.evaluation.results import write_results as write_results
    from texgui.io.images import read_image as read_image
    from texgui.io.maps import write_maps as write_maps
    from texgui.io.tables import write_table as write_table
    from texgui.presets import load_preset as load_preset
    from texgui.project_file import load_project as load_project
    from texgui.project_file import save_project as save_project
    from texgui.regions import Region as Region
    from texgui.samples import sample_folder as sample_folder
    from texgui.search.library import Library as Library
else:
    __all__ = ["__version__", *_HOMES]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'texgui' has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
