"""Write the site into a folder, removing nothing but what an earlier build put there."""

from contextlib import suppress
from pathlib import Path

from untaught.basics import UntaughtError, write_whole

RECORD = ".untaught-files"


def check_is_ours(out: Path) -> None:
    if out.exists() and not (out.is_dir() and ((out / RECORD).is_file() or not any(out.iterdir()))):
        raise UntaughtError(
            f"{out} exists and was not made by this builder. Choose a new or empty folder with --out."
        )


def write(out: Path, files: dict[str, bytes]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    record = out / RECORD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    record.write_text("\n".join(sorted(earlier | set(files))), "utf-8")
    for name, content in files.items():
        target = out / name
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, content)
    for name in earlier - set(files):
        stale = out / name
        if stale.resolve().is_relative_to(out.resolve()):
            stale.unlink(missing_ok=True)
            with suppress(OSError):  # the first folder that still holds something stops this
                for folder in Path(name).parents[:-1]:
                    (out / folder).rmdir()
    record.write_text("\n".join(sorted(files)), "utf-8")
