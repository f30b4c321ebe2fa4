# A one-folder bundle in dist/texgui: pyinstaller packaging/texgui.spec
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
from notices import write_notices

here = Path(SPECPATH)
icon = here.parent / "resources" / "icon.png"
photographs = [f"data/{name}.png" for name in ("brick", "grass", "gravel", "ihc")]

analysis = Analysis(
    [str(here.parent / "texgui" / "__main__.py")],
    pathex=[str(here.parent)],
    # Descriptors, readers and codecs are found by name.
    hiddenimports=[name for p in ("texgui", "imagecodecs", "pydicom") for name in collect_submodules(p)],
    datas=collect_data_files("texgui") + collect_data_files("skimage", includes=photographs),
    # numba caches only kernels whose source it can see.
    module_collection_mode={"texgui": "py"},
    excludes=[
        *("dask", "distributed", "hypothesis", "IPython", "itk", "matplotlib", "mypy", "pytest"),
        *("readline", "setuptools", "sklearn", "tkinter"),
    ],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="texgui",
    exclude_binaries=True,
    icon=None if sys.platform == "linux" else str(icon),
)
bundle = Path(COLLECT(program, analysis.binaries, analysis.datas, name="texgui").name)

write_notices(bundle / "THIRD-PARTY-NOTICES.txt", analysis.pure + analysis.binaries)
shutil.copy(icon, bundle / "texgui.png")
if sys.platform == "linux":
    shutil.copy(here / "texgui.desktop", bundle)
