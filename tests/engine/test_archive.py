import io
import json
import zipfile

import numpy as np
import pytest

from engine.archive import Kind, read_archive, write_archive
from engine.errors import InputError

KIND = Kind("voice", 2, 2**20)
VALUES = np.arange(6, dtype=np.float32).reshape(2, 3)


def made(kind=KIND, values=VALUES):
    file = io.BytesIO()
    with write_archive(file, kind, {"name": "Zoë", "count": np.int64(3)}) as archive:
        archive.array("values", values)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps({"format": "talkapart-voice", "version": 1}))
        for name, data in members.items():
            archive.writestr(f"{name}.npy", data)
    return file.getvalue()


def read(source):
    with read_archive(source, KIND, "x") as archive:
        return archive.manifest, archive.array("values")


def test_what_is_written_comes_back_and_always_as_the_same_bytes():
    manifest, values = read(made(values=np.asfortranarray(VALUES)))
    assert manifest == {"format": "talkapart-voice", "version": 2, "name": "Zoë", "count": 3}
    assert (values.dtype, values.tolist()) == (VALUES.dtype, VALUES.tolist())
    assert made() == made()
    assert read(made(Kind("voice", 1, 0)))[0]["version"] == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "not a Talkapart voice"),
        (b"RIFF....WAVE", "not a Talkapart voice"),
        (made(Kind("project", 1, 0)), "not a Talkapart voice"),
        (made(Kind("voice", 3, 0)), "newer Talkapart"),
        (made()[:-30], "damaged"),
        (made(values=np.array([np.nan])), "damaged"),
        (zipped(), "damaged"),
        (zipped(values=bytes(2**21)), "limit of 1 MB"),
        ("no such file", "cannot be read: no such file"),
    ],
    ids=range(9),
)
def test_bad_files_get_a_message(source, message):
    with pytest.raises(InputError, match=message):
        read(source)


def test_pickles_and_false_shapes_are_refused():
    pickled, huge = io.BytesIO(), io.BytesIO()
    np.save(pickled, np.array([print], object))
    np.lib.format.write_array_header_1_0(huge, {"descr": "<f8", "fortran_order": False, "shape": (2**40,)})
    for member in (pickled, huge):
        with pytest.raises(InputError, match="damaged"):
            read(zipped(values=member.getvalue()))


def test_no_flipped_byte_gives_other_values_or_another_error():
    whole, refused = made(), 0
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 0x41
        try:
            manifest, values = read(bytes(damaged))
        except InputError:
            refused += 1
        else:
            assert (manifest["name"], values.tolist()) == ("Zoë", VALUES.tolist())
    assert refused > len(whole) / 2
