import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

import tutee
from tutee.formats.photos import is_photo

RED, BLUE = (200, 30, 30), (30, 60, 200)


def flag(width=120, height=80):
    """Red, with a blue top left corner."""
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (0, 0, width // 2, height // 2))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(flag().rotate(90, expand=True), "JPEG", exif=exif)


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SAVED = {
    "held sideways": turned,
    "CMYK": lambda: saved(flag().convert("CMYK"), "JPEG"),
    "progressive": lambda: saved(flag(), "JPEG", progressive=True),
    "with a profile": lambda: saved(flag(), "JPEG", icc_profile=SRGB),
    "with a broken profile": lambda: saved(flag(), "JPEG", icc_profile=b"nonsense"),
    "opaque alpha": lambda: saved(flag().convert("RGBA"), "PNG"),
    "palette": lambda: saved(flag().quantize(), "PNG"),
    "WebP": lambda: saved(flag(), "WEBP"),
    "24 megapixels": lambda: saved(flag(6000, 4000), "JPEG"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_photo_is_the_same_however_it_was_saved(how):
    Path("Фото 1.JPG").write_bytes(content := SAVED[how]())
    pixels = tutee.read_photo("Фото 1.JPG").pixels
    np.testing.assert_array_equal(pixels, tutee.read_photo(content).pixels)
    assert is_photo("Фото 1.JPG") and max(pixels.shape) <= 448
    assert pixels.shape[1] / pixels.shape[0] == pytest.approx(1.5, abs=0.01)
    assert np.abs(np.array(Image.fromarray(pixels).resize((120, 80)), int) - flag()).mean() < 4


def test_grey_of_16_bits_reads_as_grey_but_is_taken_for_depth():
    grey = flag().convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save("deep.png")
    np.testing.assert_array_equal(tutee.read_photo("deep.png").pixels, grey.convert("RGB"))
    assert not is_photo("deep.png") and not is_photo("view.pcd")


def test_only_a_cut_out_keeps_its_transparency():
    for hidden, channels in ((60, 4), (3, 3)):
        image = flag().convert("RGBA")
        image.paste((0, 0, 0, 0), (0, 0, hidden, hidden))
        assert tutee.read_photo(saved(image, "PNG")).pixels.shape[2] == channels


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "bad_file"),
        (b"<html>", "bad_file"),
        (saved(flag(), "JPEG")[:700], "bad_file"),
        (saved(flag(8, 8), "PNG"), "bad_frame"),
        (saved(flag(4000, 20), "PNG"), "bad_frame"),
        (saved(Image.new("RGB", (64, 64)), "JPEG"), "empty_frame"),
        (saved(Image.new("1", (9000, 9000)), "PNG"), "too_large"),
    ],
    ids=range(7),
)
def test_what_shows_no_object_is_refused(content, reason):
    with pytest.raises(tutee.BadInput) as refusal:
        tutee.read_photo(content)
    assert refusal.value.reason == reason
