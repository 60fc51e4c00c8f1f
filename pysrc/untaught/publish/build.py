"""Make the whole site in memory, then put it in place."""

import json
from pathlib import Path

from untaught.publish import output
from untaught.publish.assets import Assets, bundle
from untaught.publish.pages import Page, Renderer, read_page
from untaught.publish.places import SITE


def _pages(only: str | None) -> list[Page]:
    pages = sorted(map(read_page, sorted((SITE / "pages").glob("*.md"))), key=lambda page: page.order)
    return [page for page in pages if only is None or page.name in (only, "index", "glossary")]


def _script(page: Page, assets: Assets) -> str | None:
    if page.is_demo:
        return assets.script(f"panels/{page.name}.js")
    return assets.script("notebook/cells.js") if page.name == "python" else None


def build_site(out: Path, offline: bool = False, only: str | None = None) -> None:
    output.check_is_ours(out)
    assets, pages = Assets(), _pages(only)
    shared = {
        "runtime": assets.runtime(),
        "d3": assets.d3(offline),
        "styles": assets.add("site.css", bundle(SITE / "styles/site.css")),
        "icon": assets.add("icon.svg", (SITE / "pictures/icon.svg").read_bytes()),
    }
    # These two are named in other people's pages, so their addresses never change.
    entries = {"embed.js": bundle(SITE / "js/embed.js")}
    if only is None:
        define = f"--define:PYSCRIPT={json.dumps(assets.pyscript())}"
        entries["python/setup.js"] = bundle(SITE / "js/notebook/setup.js", "--format=esm", define)
    for page in pages:
        for theme in ("light", "dark"):
            if (picture := SITE / f"pictures/{page.name}-{theme}.png").exists():
                page.picture[theme] = assets.add(picture.name, picture.read_bytes())
    renderer = Renderer(pages, shared)
    for page in pages:
        entries |= {
            path: html.encode() for path, html in renderer.render(page, _script(page, assets)).items()
        }
    # Assets go first, so that no page is ever in place before what it needs.
    output.write(out, assets.files | entries)
