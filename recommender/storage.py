"""Files named by their content, so that a frozen study can rely on a name for good."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from recommender.errors import SlantError


def name_of(folder: str, content: bytes, suffix: str) -> str:
    return f"{folder}/{hashlib.sha256(content).hexdigest()}{suffix}"


def store(folder: str, content: bytes, suffix: str) -> str:
    name = name_of(folder, content, suffix)
    if default_storage.exists(name):
        if default_storage.size(name) == len(content):
            return name
        default_storage.delete(name)  # cut short by a crash or a full disk
    return default_storage.save(name, ContentFile(content))


def load(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            return file.read()
    except FileNotFoundError as error:
        raise SlantError(
            f"The file {name} is missing from the media folder. Restore it from a backup."
        ) from error
