"""Make the whole site in memory, then put it in place."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from untaught import folders
from untaught.basics import Json, UntaughtError
from untaught.publish import figures, output, posters, prose, single
from untaught.publish.articles import Article, our_articles, read_article
from untaught.publish.assets import Assets, bundle
from untaught.publish.imports import modules_of
from untaught.publish.pages import Draft
from untaught.publish.places import SITE
from untaught.publish.wheel import wheel

_ALWAYS = ("index", "glossary")
_OUR_OWN_FOLDERS = ("assets", "embed", "index")


def chosen_articles(given: Sequence[Path], only: str | None) -> list[Article]:
    names = [folders.add(folder) for folder in given]
    for name in names:
        if names.count(name) > 1 or name in _OUR_OWN_FOLDERS:
            raise UntaughtError(
                f"The name “{name}” is taken. An article is named after its folder, so rename that."
            )
        modules_of(folders.place(name))  # before anything imports them
    articles = [read_article(name, folders.place(name) / "page.md") for name in names] or list(our_articles())
    if only:
        articles = [
            each for each in articles if each.name in _ALWAYS or (each.demo == only and not each.reference)
        ]
    return sorted(articles, key=lambda article: article.order)


class _Site:
    def __init__(self, articles: list[Article], is_single: bool) -> None:
        self.articles, self.is_single, self.assets = articles, is_single, Assets()
        self.terms = prose.terms_in(read_article("glossary", folders.HOME / "glossary/page.md"))
        self.guests = {
            each.name: [home for home in each.homes if not folders.is_ours(home)] for each in articles
        }
        for article in articles:
            for theme in ("light", "dark"):
                if (picture := article.page.with_name(f"picture-{theme}.png")).exists():
                    article.picture[theme] = self.assets.add(
                        f"{article.name}-{theme}.png", picture.read_bytes()
                    )
        homes = sorted({home for article in articles for home in article.homes})
        name, content = wheel()
        shared: Json = {
            "pages": {article.name: article for article in articles},
            "single": is_single,
            "styles": self.assets.styles([folders.place(home) for home in homes]),
            "icon": self.assets.add("icon.svg", (SITE / "pictures/icon.svg").read_bytes()),
            # Link previews are the one thing that needs to know the site's own address.
            "address": os.environ.get("UNTAUGHT_SITE_URL", "").rstrip("/"),
            "wheel": "" if is_single else f"{self.assets.add_folder('package', {name: content})}/{name}",
            "root": "ROOT/",
        }
        figures.untrained.cache_clear()
        self.drafts = [Draft(article, shared) for article in articles]
        self._runtimes: dict[str, Json] = {}

    def _runtime(self, draft: Draft) -> Json:
        guests = self.guests[draft.article.name]
        if str(guests) not in self._runtimes:
            self._runtimes[str(guests)] = self.assets.runtime(guests)
        return self._runtimes[str(guests)]

    def _finished(self, draft: Draft, template: str, root: str, entry: str, **values: object) -> str:
        def address(article: Article) -> str:
            return f"{root}{article.path}"

        def picture(found: re.Match[str]) -> str:
            path = draft.article.page.parent / unquote(found[1])
            return (
                f'<img src="{root}{quote(self.assets.add(path.name, path.read_bytes()))}"'
                if path.is_file()
                else found[0]
            )

        article = draft.article
        script = self.assets.add(f"{article.name}.js", bundle(entry))
        runtime = self._runtime(draft) if draft.panel else None
        html = draft.page(template, script=script, runtime=runtime, href=address, **values)
        html = re.sub(r'<img src="([^":]+)"', picture, html.replace('"ROOT/', f'"{root}'))
        # A single file travels alone, so it links to no other page.
        return prose.linked(
            html,
            article,
            [] if self.is_single else self.articles,
            self.terms,
            address,
            template == "embed.html",
        )

    def pages(self) -> Iterator[tuple[str, bytes]]:
        for draft in self.drafts:
            article = draft.article
            root = "../" if article.path and not self.is_single else "./"
            html = self._finished(draft, "article.html", root, draft.entry([], has_own_script=True))
            if self.is_single:
                yield f"{article.name}.html", single.whole(article.name, html, self.assets.files)
                continue
            first = posters.drawn(html, [placed for placed, _ in draft.placed if placed.is_in_panel])
            yield f"{article.path}index.html", posters.put_in(html, first).encode()
            if draft.panel and not article.reference:
                others = [
                    o for o in self.drafts if o.article.demo == article.demo and not o.article.reference
                ]
                spares = draft.spares(others)
                below = [html for placed, html in draft.placed if not placed.is_in_panel]
                entry = draft.entry(spares, has_own_script=False)
                html = self._finished(
                    draft, "embed.html", "../../", entry, figures=below, spares=[h for _, h in spares]
                )
                yield f"embed/{article.path}index.html", posters.put_in(html, first).encode()


def build_site(
    out: Path,
    offline: bool = False,
    only: str | None = None,
    given: Sequence[Path] = (),
    single_file: bool = False,
) -> list[str]:
    """Returns the pages' addresses. No page makes a third-party request, so `offline` changes nothing."""
    output.check_is_ours(out)
    articles = chosen_articles(given, only)
    # PyScript fetches its parts as it goes, so its page cannot be one file.
    uses_pyscript = [each for each in articles if "cell.html" in each.body]
    site = _Site([each for each in articles if not (single_file and each in uses_pyscript)], single_file)
    entries = dict(site.pages())
    if not single_file:
        # These two are named in other people's pages, so their addresses never change.
        built = [name.split("/")[1] for name in entries if name.startswith("embed/")]
        entries["embed.js"] = bundle(SITE / "js/embed.js", f"--define:BUILT={json.dumps(built)}")
        if uses_pyscript:
            define = f"--define:PYSCRIPT={json.dumps(site.assets.pyscript())}"
            entries["python/setup.js"] = bundle(SITE / "js/notebook/setup.js", "--format=esm", define)
    # Assets go first, so that no page is ever in place before what it needs.
    output.write(out, entries if single_file else site.assets.files | entries)
    return [f"{each.name}.html" if single_file else each.path for each in site.articles]
