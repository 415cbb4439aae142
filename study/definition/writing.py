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


def write_definition(
    study: Study, file: IO[bytes], with_ratings: bool = False, with_erra: bool = False
) -> None:
    """Ratings and ERRA's model, which quotes reviews, are others' data: only on request."""
    content = current_materials(study).content
    catalog = {**content["catalog"], "id_scheme": study.catalog.id_scheme}
    if not with_ratings:
        catalog["ratings_file"] = ""
    erra = content["erra"] if with_erra else None
    document = {
        "format": FORMAT,
        "settings": {name: getattr(study, name) for name in SETTINGS},
        "materials": {**content, "catalog": catalog, "erra": erra, "contact": ""},
    }
    posters = sorted({item["poster"] for item in content["items"]})
    models = [catalog["model_file"], *(erra["files"].values() if erra else ())]
    with ZipFile(file, "w") as archive:
        archive.writestr(DOCUMENT, json.dumps(document, indent=1, ensure_ascii=False), ZIP_DEFLATED)
        for name in filter(None, [*models, catalog["ratings_file"], *posters]):
            archive.writestr(name, storage.load(name))
