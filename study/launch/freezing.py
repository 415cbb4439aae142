"""Copying all that a study shows into one immutable document."""

import hashlib
import json
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from explanations.fluent.mixes import MIXES
from explanations.materials import ItemMaterials, materials_of, phrase
from explanations.models import ErraModel
from recommender.algorithms.quick import QuickSettings
from recommender.seeding import draw
from study.materials import Materials, materials_for
from study.models import Question, Snapshot, Study

FORMAT = 1
CATALOG_FIELDS = ("name", "noun", "noun_plural", "verb", "credit", "model_file", "ratings_file")


def freeze(study: Study) -> Snapshot:
    """The study's snapshot as of now, unsaved."""
    items = sorted(
        materials_of(study.catalog),
        key=lambda each: (-each.item.rating_count, draw(study.seed, "most rated", each.item.key)),
    )
    erra = ErraModel.objects.filter(catalog=study.catalog).first() if study.generated else None
    # Left out of every condition, so that condition 2's items are like all the others.
    uncovered = (
        {m.item.key for m in items if m.recommendable} - set(erra.covered) if erra else set()
    )
    content = {
        "format": FORMAT,
        "versions": {name: version(name) for name in ("slant", "django", "numpy")},
        "title": study.title,
        "contact": study.contact,
        "catalog": {
            **{name: getattr(study.catalog, name) for name in CATALOG_FIELDS},
            "attribution": study.catalog.shown_attribution,
        },
        "design": {name: getattr(study, name) for name in Study.DESIGN},
        "erra": erra and {"name": erra.name, "files": erra.files, "uncovered": len(uncovered)},
        "quick": asdict(QuickSettings()),
        "wording": {name: getattr(study, name) for name in Study.WORDING},
        "consent_version": _digest(study.consent)[:12],
        "questions": [_question(question) for question in study.questions.all()],
        "items": [freeze_item(each, each.item.key not in uncovered) for each in items],
    }
    return Snapshot(digest=_digest(content), content=content)


def current_materials(study: Study) -> Materials:
    """What the study froze or, for a draft, would freeze now."""
    return materials_for(study) if study.snapshot_id else Materials(freeze(study).content)


def _question(question: Question) -> dict[str, Any]:
    frozen = {"key": question.key, "kind": question.kind, "text": question.text}
    if question.kind == Question.Kind.SCALE:
        points = [str(point) for point in range(1, question.points + 1)]
        return frozen | {"options": points, "ends": question.lines}
    return frozen | {"options": question.lines if question.kind == Question.Kind.CHOICE else []}


def freeze_item(materials: ItemMaterials, covered: bool = True) -> dict[str, Any]:
    item = materials.item
    aspects = (
        materials.positives + materials.negatives if materials.recommendable and covered else []
    )
    return {
        "key": item.key,
        "title": item.title,
        "year": item.year,
        "synopsis": item.synopsis,
        "synopsis_source": item.synopsis_source,
        "poster": item.poster,
        "ratings": item.rating_count,
        "aspects": [
            {"text": a.text, "link": a.link, "positive": phrase(a).positive, "source": a.source}
            for a in aspects
        ],
        "texts": {
            mix.key: {"text": text.text, "writer": text.writer, "model_version": text.model_version}
            for mix in MIXES
            if aspects and (text := materials.text(mix))
        },
    }


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
