import zipfile

import pytest

from deskwren.transcripts.entries import FileMessage, LeftOut, Opened, ReadOptions
from deskwren.transcripts.errors import TranscriptError
from deskwren.transcripts.files import discover, zips
from deskwren.transcripts.files.discover import sources_in
from deskwren.transcripts.formats import read_file
from tests.transcripts.messengers.samples import ANDROID, IOS, PLAIN, TELEGRAM, bubble, page

PHOTO = b"\xff\xd8\xff\xe0" + bytes(range(256))


def as_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def as_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture(params=[as_folder, as_zip])
def packed(request, tmp_path):
    return lambda files: request.param(tmp_path / "export", files)


def found(kind, *paths):
    sources = list(sources_in(paths))
    return [entry for one in sources for entry in read_file(one, ReadOptions()) if isinstance(entry, kind)]


def files_left_out(path):
    return sorted(one.reason for one in found(LeftOut, path) if one.conversation.system == "file")


def test_whatsapps_attachments_are_counted_even_if_they_read_like_a_chat(packed):
    path = packed({"_chat.txt": IOS, "00000003-notes.txt": PLAIN, "photo.jpg": PHOTO})
    assert [one.text for one in found(FileMessage, path)] == ["It wobbles.", "Sorry!"]
    assert files_left_out(path) == ["attachment", "other file"]


def test_telegrams_attachments_are_counted_even_if_they_read_like_a_chat(packed):
    path = packed({"a/result.json": TELEGRAM, "a/chats/chat_1/files/old.txt": PLAIN, "files/b.txt": ANDROID})
    assert [one.conversation.system for one in found(Opened, path)] == ["telegram", "whatsapp"]
    assert files_left_out(path) == ["attachment"]


PAGES = {f"messages{n if n > 1 else ''}.html": page(bubble(n, str(n), "Zoë")) for n in range(1, 12)}


def test_pages_make_one_conversation_in_the_order_of_their_numbers(packed):
    path = packed(PAGES)
    assert [int(one.text) for one in found(FileMessage, path)] == list(range(1, 12))
    assert len(found(Opened, path)) == 1


def test_pages_named_one_by_one_do_too(tmp_path):
    paths = sorted(as_folder(tmp_path, PAGES).iterdir())
    assert [int(one.text) for one in found(FileMessage, *paths)] == list(range(1, 12))
    assert len(found(Opened, *paths)) == 1


def test_a_zip_in_a_folder_is_read_whatever_its_name(tmp_path):
    as_zip(tmp_path / "WhatsApp Chat - Zoë.bin", {"_chat.txt": IOS} | {f"{n}.jpg": PHOTO for n in range(250)})
    assert [one.conversation.system for one in found(Opened, tmp_path)] == ["whatsapp"]


def test_finding_no_transcript_is_an_error(packed):
    with pytest.raises(TranscriptError, match="holds no transcript"):
        found(FileMessage, packed({"photo.jpg": PHOTO}))


@pytest.mark.parametrize(("name", "cause"), [("photo.jpg", "not a text file"), ("gone", "check the path")])
def test_a_named_file_is_never_passed_over(tmp_path, name, cause):
    with pytest.raises(TranscriptError, match=f"{name}: .*{cause}"):
        found(FileMessage, as_folder(tmp_path, {"photo.jpg": PHOTO}) / name)


def test_a_spreadsheet_is_told_how_to_be_saved(tmp_path):
    with pytest.raises(TranscriptError, match="save it as CSV"):
        found(FileMessage, as_zip(tmp_path / "chats.xlsx", {"[Content_Types].xml": "<Types/>"}))


@pytest.mark.parametrize(
    ("module", "limit"), [(discover, "MAX_UNPACKED_BYTES"), (zips, "MAX_ZIP_DIRECTORY_BYTES")]
)
def test_a_zip_past_a_limit_is_refused_before_anything_is_read(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 400)
    path = as_zip(tmp_path / "chats.zip", {f"{n}.txt": PLAIN for n in range(20)})
    with pytest.raises(TranscriptError, match="over the limit"):
        next(sources_in([path]))


def test_a_zip_damaged_anywhere_gives_its_messages_or_our_error(tmp_path):
    path = as_zip(tmp_path / "chat.zip", {"chat.txt": ANDROID})
    whole, clean = path.read_bytes(), [one.text for one in found(FileMessage, path)]
    refused = 0
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert [one.text for one in found(FileMessage, path)] == clean
            except TranscriptError:
                refused += 1
    assert refused > len(whole)
