"""Bytes in and out: a limit on what is read, and writes that happen whole or not at all."""

import gzip
import io
import os
import secrets
import zlib
from collections.abc import Iterable
from pathlib import Path

from symcert.errors import InputError, quoted

type FileName = str | os.PathLike[str]
MB = 1 << 20
DRAFTS: set[Path] = set()
"""Files that are being written, which whoever ends the process early should delete."""
_MOST_OF_UNKNOWN_LENGTH, _MOST_PACKING = 256 * MB, 50
"""A pipe or a packed file is read up to the larger of this length and so many times its size. No certificate packs
nearly that well, and a small file must not fill the memory."""
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]


def suffix(path: FileName) -> str:
    """The extension that names the format, looking past `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def read(path: FileName, most: int) -> bytes:
    """The bytes of a file, or of standard input for `-`, unpacked if its name ends in `.gz`."""
    data = io.BytesIO()
    try:
        size = 0 if path == "-" else os.stat(path).st_size  # a pipe has 0 too
        if _is_packed(path) or not size:
            most = min(most, max(_MOST_OF_UNKNOWN_LENGTH, _MOST_PACKING * size))
        with _opened(path) as file:
            while max(size, data.tell()) <= most and (piece := file.read(MB)):
                data.write(piece)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}", source=str(path)) from None
    if max(size, data.tell()) > most:
        raise InputError(f"it is past the limit of {most // MB:,} MB", source=str(path))
    return data.getvalue()


def _opened(path: FileName) -> io.BufferedIOBase:
    if path == "-":
        return open(0, "rb", closefd=False)
    return gzip.open(path) if _is_packed(path) else open(path, "rb")


def _is_packed(path: FileName) -> bool:
    return str(path).lower().endswith(".gz")


def decoded(data: bytes, encoding: str | None = None) -> str:
    """Bytes as text, in the encoding given or else in whichever of the usual ones they are."""
    if encoding is None:
        import chardet

        # Lines of plain ASCII fit every encoding, and a long table of them drowns the few letters that tell.
        telling = b"".join(line for line in io.BytesIO(data) if not line.isascii() or 0 in line)
        guess = chardet.detect(telling, max_bytes=len(telling) + 1, include_encodings=_ENCODINGS)
        return data.decode(guess["encoding"] or "utf-8", errors="replace")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"unknown encoding {quoted(encoding)}; some are utf-8, cp1252 and gb18030") from None
    except ValueError as error:
        raise InputError(f"it is not in the encoding {quoted(encoding)}: {error}") from None


def write(path: FileName, content: str | bytes | Iterable[str]) -> None:
    """Replace a file only once its new content is safely on disk, packing it if its name ends in `.gz`."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    DRAFTS.add(draft)
    try:
        if target.exists() and not target.is_file():
            raise InputError("cannot write it: it is not a regular file", source=str(path))
        with open(draft, "xb") as file:
            packed = _is_packed(path)
            sink = gzip.GzipFile("", "wb", 1, file, mtime=0) if packed else file
            for piece in [content] if isinstance(content, str | bytes) else content:
                sink.write(piece if isinstance(piece, bytes) else piece.encode(errors="backslashreplace"))
            if packed:
                sink.close()
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", source=str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
        DRAFTS.discard(draft)
