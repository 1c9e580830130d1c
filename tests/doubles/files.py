"""The files that Telegram keeps, and their download."""

from dataclasses import dataclass
from pathlib import PurePath

from .botapi import ApiError, Upload, bad_request, failure
from .botserver import DOWNLOAD, BotServer, serves

DOWNLOAD_BYTES = 20 * 2**20
UPLOAD_BYTES = 50 * 2**20
SIZE = {"width": 640, "height": 480}

# Each kind's download path, and the fields that its object requires beside the two ids.
KINDS = {
    "animation": ("animations/{}.mp4", SIZE | {"duration": 1}),
    "audio": ("music/{}.mp3", {"duration": 1}),
    "document": ("documents/{}{}", {}),
    "photo": ("photos/{}.jpg", SIZE),
    "sticker": ("stickers/{}.webp", SIZE | {"type": "regular", "is_animated": False, "is_video": False}),
    "video": ("videos/{}.mp4", SIZE | {"duration": 1}),
    "video_note": ("video_notes/{}.mp4", {"length": 240, "duration": 1}),
    "voice": ("voice/{}.oga", {"duration": 1}),
}


@dataclass
class Stored:
    fields: dict
    content: bytes
    kind: str | None = None  # known once a message has carried it


class Files(BotServer):
    def __init__(self, token):
        super().__init__(token)
        self.downloads = []  # the file_id of each
        self._files = {}
        self._links = {}

    def file(self, data, name=None, **fields):
        """A file for a message's `document`, `voice`, `photo` and so on. A field set to None is left out."""
        with self._changed:
            number = len(self._files) + 1
            ids = {"file_id": f"file_{number}", "file_unique_id": f"unique_{number}"}
            given = ids | {"file_size": len(data), "file_name": name} | fields
            described = {field: value for field, value in given.items() if value is not None}
            self._files[described["file_id"]] = Stored(described, data)
        return dict(described)

    def content(self, file):
        """The bytes of a file object, such as the `document` of a message that the bot sent."""
        return self._files[file["file_id"]].content

    def _media(self, fields):
        """The files among a message's fields, each with what its kind requires."""
        media = {kind: self._as_kind(kind, fields[kind]) for kind in KINDS if fields.get(kind)}
        # Telegram repeats an animation as a document, for old clients.
        if "animation" in media:
            media.setdefault("document", fields["animation"])
        return media

    def _as_kind(self, kind, file):
        if isinstance(file, list):
            return [self._as_kind(kind, size) for size in file]
        stored = self._files.setdefault(file.get("file_id"), Stored(file, b""))
        stored.kind = stored.kind or kind
        return KINDS[kind][1] | file

    def _sent_media(self, kind, source):
        """The message fields for an upload or a file_id."""
        if isinstance(source, Upload):
            if not source.content:
                raise bad_request("file must be non-empty")
            if len(source.content) > UPLOAD_BYTES:
                raise ApiError(413, "Request Entity Too Large")
            file = self.file(source.content, source.name)
        elif (stored := self._files.get(source)) is None:
            raise failure("wrong file identifier/HTTP URL specified")
        elif stored.kind and (stored.kind == "photo") != (kind == "photo"):
            raise bad_request("type of file mismatch")
        else:
            file = stored.fields
        return self._media({kind: [file] if kind == "photo" else file})

    @serves("getFile")
    def _get_file(self, parameters):
        file_id = parameters["file_id"]
        if (stored := self._files.get(file_id)) is None:
            raise failure("invalid file_id")
        # A declared size counts too, so a test of the limit need not hold 20 MiB.
        if max(len(stored.content), stored.fields.get("file_size", 0)) > DOWNLOAD_BYTES:
            raise failure("file is too big")
        suffix = PurePath(stored.fields.get("file_name", "")).suffix
        path = KINDS[stored.kind or "document"][0].format(file_id, suffix)
        self._links[path] = stored
        return {
            "file_id": file_id,
            "file_unique_id": stored.fields["file_unique_id"],
            "file_size": len(stored.content),
            "file_path": path,
        }

    @serves(DOWNLOAD)
    def _download(self, parameters):
        if (stored := self._links.get(parameters["file_path"])) is None:
            raise ApiError(404, "Not Found")
        self.downloads.append(stored.fields["file_id"])
        return stored.content
