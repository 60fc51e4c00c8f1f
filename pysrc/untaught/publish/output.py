"""Write the site into a folder, removing nothing but what an earlier build put there."""

from contextlib import suppress
from pathlib import Path

from untaught.basics import UntaughtError, write_whole

RECORD, LAST_BUILD = ".untaught-files", ".untaught-last"


def check_is_ours(out: Path) -> None:
    if out.exists() and not (out.is_dir() and ((out / RECORD).is_file() or not any(out.iterdir()))):
        raise UntaughtError(
            f"{out} exists and was not made by this builder. Choose a new or empty folder with --out."
        )


def _is_runtime(name: str) -> bool:
    """What a page asks for only once it is scrolled to, which may be long after it was opened."""
    return name.startswith("assets/") and (
        name.endswith(".bin") or name.startswith(("assets/worker-", "assets/glue-"))
    )


def write(out: Path, files: dict[str, bytes]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    record, last_record = out / RECORD, out / LAST_BUILD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    record.write_text("\n".join(sorted(earlier | set(files))), "utf-8")
    for name, content in files.items():
        target = out / name
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, content)
    # A post that is still open may ask for the last build's assets, so they stay for one more build.
    last = set(last_record.read_text("utf-8").splitlines()) if last_record.exists() else earlier
    spared = {name for name in last if _is_runtime(name)} if any(map(_is_runtime, files)) else set()
    for name in earlier - set(files) - spared:
        stale = out / name
        if stale.resolve().is_relative_to(out.resolve()):
            stale.unlink(missing_ok=True)
            with suppress(OSError):  # the first folder that still holds something stops this
                for folder in Path(name).parents[:-1]:
                    (out / folder).rmdir()
    record.write_text("\n".join(sorted({*files, *spared})), "utf-8")
    last_record.write_text("\n".join(sorted(files)), "utf-8")
