"""The files that an export must never replace."""

from collections.abc import Iterator
from pathlib import Path

from texgui.io.folders import find_images
from texgui.project import Project


def source_files(project: Project) -> Iterator[Path | str]:
    """Lazy, so that the folder is listed only when the target exists already."""
    query = project.query.item if project.query else None
    yield from (item.path for item in (project.image, query, *project.regions) if item)
    yield from (r.source[0] for regions in project.regions.values() for r in regions if r.source)
    if project.folder:
        yield from (found.path for found in find_images(project.folder).files)
