"""Any picture that a researcher brings, as a small JPEG with nothing else in it."""

import io
from typing import IO

from recommender.errors import SlantError

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif")
MAX_BYTES = 30 * 10**6
MAX_PIXELS = 60 * 10**6
SIZE = (360, 540)  # three times a card's poster, for sharp phone screens


def poster_jpeg(file: IO[bytes], name: str) -> bytes:
    from PIL import Image, ImageOps  # slow to load

    content = file.read(MAX_BYTES + 1)
    too_large = SlantError(
        f"{name} is over {MAX_BYTES // 10**6} MB or {MAX_PIXELS // 10**6} megapixels. "
        "Save a smaller copy."
    )
    if len(content) > MAX_BYTES:
        raise too_large
    try:
        with Image.open(
            io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "GIF", "AVIF"]
        ) as file_image:
            if file_image.width * file_image.height > MAX_PIXELS:
                raise too_large
            file_image.draft(None, (2 * max(SIZE), 2 * max(SIZE)))
            image = ImageOps.exif_transpose(file_image)
            if image.mode.startswith("I;16"):  # converting would clip it to white
                image = image.point(lambda level: level / 256)
            image = image.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise SlantError(
            f"{name} is not a whole JPEG, PNG, WebP, AVIF or GIF picture. Save it again as one."
        ) from error
    image.thumbnail(SIZE, Image.Resampling.LANCZOS)
    poster = Image.new("RGB", image.size, "white")
    poster.paste(image, mask=image)
    saved = io.BytesIO()
    poster.save(saved, "JPEG", quality=82, optimize=True)
    return saved.getvalue()
