"""Makes a working copy of the handed-in files, in which every zip file has become a folder."""

import contextlib
import os
import shutil
import time
import zipfile
import zlib
from pathlib import Path

from tools.homework.folders import HomeworkError
from tools.homework.owners import is_litter


def unpack(handed_in: Path, target: Path) -> None:
    if handed_in.is_dir():
        shutil.copytree(handed_in, target, ignore=shutil.ignore_patterns(".*"))
    elif not extract(handed_in, target):
        raise HomeworkError(f"{handed_in} is neither a folder nor a zip file that can be read.")
    for archive in sorted(target.rglob("*.[zZ][iI][pP]")):
        if archive.is_file() and not is_litter(archive.relative_to(target)):
            folder = target.with_name("one archive")
            # A damaged zip file stays as it is, so that its owner appears in the table.
            if extract(archive, folder):
                archive.parent.chmod(0o700)  # the copy of a read-only folder is read-only too
                archive.unlink()
                folder.rename(archive.with_suffix(".zip"))


def real_name(member: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8 without saying so, and Python then reads them as cp437."""
    with contextlib.suppress(UnicodeError):
        return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def extract(archive: Path, folder: Path) -> bool:
    """Whether any file came out. Files keep their dates, which say which one is the newest."""
    try:
        with zipfile.ZipFile(archive) as opened:
            for member in opened.infolist():
                member.filename = real_name(member)
                date = time.mktime((*member.date_time, 0, 0, -1))
                os.utime(opened.extract(member, folder), (date, date))
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
        shutil.rmtree(folder, ignore_errors=True)
    return any(path.is_file() for path in folder.rglob("*"))
