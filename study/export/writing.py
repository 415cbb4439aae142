"""Writing an export as a folder or a zip."""

import shutil
import tempfile
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from recommender.errors import SlantError
from recommender.sources.output import write_csv
from study.export.tables import tables
from study.models import Study
from study.reading import one_moment


def export_folder(study: Study, folder: Path, with_identifiers: bool = False) -> dict[str, int]:
    """Write every table, and return each file's row count. A failure leaves no table behind."""
    if study.snapshot_id is None:
        raise SlantError(f"{study.slug} has not been opened, so there is nothing to export yet.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as staging:
        with one_moment():
            counts = {
                f"{table.name}.csv": write_csv(
                    Path(staging, f"{table.name}.csv"), table.columns, table.rows
                )
                for table in tables(study, with_identifiers)
            }
        for name in counts:
            shutil.move(Path(staging, name), folder / name)
    return counts


def export_zip(study: Study, with_identifiers: bool = False) -> IO[bytes]:
    """The same files in a temporary zip, which goes away when it is closed."""
    archive = tempfile.TemporaryFile()  # noqa: SIM115
    with tempfile.TemporaryDirectory() as folder, ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
        for name in export_folder(study, Path(folder), with_identifiers):
            zipped.write(Path(folder, name), name)
    archive.seek(0)
    return archive
