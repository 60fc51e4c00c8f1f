"""Markdown into HTML, and the links that only the builder can resolve."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from untaught import folders
from untaught.basics import UntaughtError
from untaught.publish.articles import Article

markdown = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "smartquotes"])
    .use(anchors_plugin, max_level=3)
)


class Term(NamedTuple):
    name: str
    definition: str


def _plain(html: str) -> str:
    return unescape(re.sub(r"<[^>]+>", "", html))


def terms_in(glossary: Article) -> dict[str, Term]:
    entries = re.findall(
        r'<h3 id="([^"]+)">(.*?)</h3>\s*<p>(.*?)</p>', markdown.render(glossary.body), re.DOTALL
    )
    return {anchor: Term(_plain(name), _plain(definition)) for anchor, name, definition in entries}


def headings(html: str) -> list[tuple[str, str]]:
    return [(anchor, _plain(text)) for anchor, text in re.findall(r'<h2 id="([^"]+)">(.*?)</h2>', html)]


def with_heads_marked(html: str) -> str:
    """So that pointing at “L0H2” in the text lights that head up."""

    def mark(found: re.Match[str]) -> str:
        return f'<span class="head-name" data-head="{found[1]}">{found[1]}</span>' if found[1] else found[0]

    return re.sub(r"<(?:pre|script)\b.*?</(?:pre|script)>|<[^>]*>|\b(L\dH\d)\b", mark, html, flags=re.DOTALL)


def linked(
    html: str,
    article: Article,
    articles: Iterable[Article],
    terms: dict[str, Term],
    address: Callable[[Article], str],
    is_embedded: bool,
) -> str:
    """Resolve `term:` and `page:` links. A link to a page that is not being built becomes plain text."""
    built = {each.name: each for each in articles}
    target_attribute = ' target="_blank"' if is_embedded else ""

    def unknown(written: str, problem: str, known: Iterable[str]) -> UntaughtError:
        line = article.body.count("\n", 0, article.body.find(written)) + 1
        return UntaughtError(f"{article.page}, line {line}: {problem}. There are: {', '.join(known)}.")

    def resolve(link: re.Match[str]) -> str:
        kind, target, text = link.groups()
        if kind == "page":
            name, mark, anchor = target.partition("#")
            if name not in {*built, *folders.names()} and not (article.page.parents[1] / name).is_dir():
                raise unknown(f"page:{target}", f"there is no page “{name}”", folders.names())
            if name not in built:
                return text
            carries = (
                " data-carries-run"
                if built[name].demo == article.demo and not mark and not is_embedded
                else ""
            )
            return f'<a href="{address(built[name])}{mark}{anchor}"{carries}{target_attribute}>{text}</a>'
        if target not in terms:
            raise unknown(f"term:{target}", f"the glossary has no “{target}”", terms)
        if article.name == "glossary":
            return f'<a class="term" href="#{target}">{text}</a>'
        defined = (
            f'data-term="{escape(terms[target].name)}" data-definition="{escape(terms[target].definition)}"'
        )
        if "glossary" in built:
            return (
                '<a class="term" '
                f'href="{address(built["glossary"])}#{target}"{target_attribute} {defined}>{text}</a>'
            )
        return f'<button type="button" class="term" {defined}>{text}</button>'

    return re.sub(r'<a href="(term|page):([^"]+)">(.*?)</a>', resolve, html, flags=re.DOTALL)
