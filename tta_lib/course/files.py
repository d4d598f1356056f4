"""Find the lessons, and write files safely."""

import secrets
import stat
import tomllib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# The lessons link to these pages, so every copy of the lessons has them too.
PAGES = ("credits.md", "glossary.md")


def in_checkout() -> bool:
    return not (PACKAGE / "notebooks").is_dir()


def lessons_directory() -> Path:
    return (PACKAGE.parent if in_checkout() else PACKAGE) / "notebooks"


def lessons(directory: Path | None = None) -> list[Path]:
    """Every numbered notebook in a reader's `directory`, or else the course's own lessons."""
    folder = directory or lessons_directory()
    found = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    if directory is None and in_checkout():  # a lecturer keeps other notebooks there too
        project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))
        listed = project["tool"]["hatch"]["build"]["include"]
        found = [path for path in found if f"/notebooks/{path.name}" in listed]
    if not found:
        raise ValueError(f"{folder} holds no lessons; expected files like 00_start_here.ipynb.")
    return found


def chosen_lessons(numbers: str, option: str = "--lessons") -> list[Path]:
    """The lessons that a text such as "03,06" names."""
    by_number = {path.name[:2]: path for path in lessons()}
    chosen = sorted({number.zfill(2) for number in numbers.replace(",", " ").split()})
    if not chosen or not set(chosen) <= set(by_number):
        raise ValueError(
            f"{option} is {numbers!r}; expected numbers from {min(by_number)} to "
            f"{max(by_number)} with commas between them, such as 03,06."
        )
    return [by_number[number] for number in chosen]


def pages() -> list[Path]:
    return [lessons_directory() / name for name in PAGES]


def protection(path: Path) -> str | None:
    """Why a file must not be replaced, though a rename would do so without a word."""
    if path.is_symlink():
        return "a symbolic link"
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        return "read-only"
    return None


def write_whole(path: Path, data: bytes) -> None:
    """Write through a temporary file, so that a failure leaves nothing half written."""
    if reason := protection(path):
        raise OSError(f"{path} is {reason}; it was left as it is.")
    partial = path.with_name(f".partial-{secrets.token_hex(4)}")
    try:
        partial.write_bytes(data)
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    except OSError as error:
        raise OSError(f"{path} could not be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
