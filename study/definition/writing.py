"""The file is a zip of study.json, the fitted model and the posters."""

import json
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from recommender import storage
from study.launch.freezing import current_materials
from study.models import Study

FORMAT = 1
DOCUMENT = "study.json"
# Codes, return addresses and members belong to one lab, and could pay or admit a stranger.
SETTINGS = (
    *("slug", "target", "idle_minutes", "invitation_hours"),
    *("platform", "participant_parameter", "submission_parameter"),
)


def write_definition(study: Study, file: IO[bytes], with_ratings: bool = False) -> None:
    """Training ratings go in only on request: most MovieLens editions may not be passed on."""
    content = current_materials(study).content
    catalog = {**content["catalog"], "id_scheme": study.catalog.id_scheme}
    if not with_ratings:
        catalog["ratings_file"] = ""
    document = {
        "format": FORMAT,
        "settings": {name: getattr(study, name) for name in SETTINGS},
        "materials": {**content, "catalog": catalog, "contact": ""},
    }
    posters = sorted({item["poster"] for item in content["items"]})
    with ZipFile(file, "w") as archive:
        archive.writestr(DOCUMENT, json.dumps(document, indent=1, ensure_ascii=False), ZIP_DEFLATED)
        for name in filter(None, [catalog["model_file"], catalog["ratings_file"], *posters]):
            archive.writestr(name, storage.load(name))
