import re
import subprocess
import sys

from support.documents import ROOT
from untaught.publish.articles import our_articles


def test_no_shared_file_names_a_demo():
    names = "|".join({article.demo for article in our_articles()} - {"", "grammar"})  # also a kind of world
    shared = [*ROOT.glob("pysrc/**/*"), *ROOT.glob("site/js/**/*"), *ROOT.glob("site/templates/*")]
    files = [
        path for path in shared if path.suffix in (".py", ".js", ".html") and "articles" not in path.parts
    ]
    assert len(files) > 100
    naming = re.compile(rf"""["'/]({names})["'/]|articles\.(?!py)\w+ import""")
    assert [path.name for path in files if naming.search(path.read_text("utf-8"))] == []


def test_no_shared_stylesheet_names_an_articles_figure():
    own = {path.stem for path in ROOT.glob("pysrc/untaught/articles/*/figures/*.js")}
    own -= {path.stem for path in ROOT.glob("pysrc/untaught/figures/*.js")}
    shared = "".join(path.read_text("utf-8") for path in ROOT.glob("site/styles/*.css"))
    assert own
    assert own & set(re.findall(r'data-figure="([\w-]+)"', shared)) == set()


def test_the_scheduler_and_the_pool():
    done = subprocess.run(
        ["node", "--test", *(ROOT / "tests/js").glob("*.test.js")], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout.decode()


def test_no_style_has_the_whole_page_searched_at_every_redraw():
    sheets = [*ROOT.glob("site/styles/*.css"), *ROOT.glob("pysrc/**/*.css")]
    assert sheets
    assert [path for path in sheets if re.search(r"(:root|html|body):has\(", path.read_text("utf-8"))] == []


def test_the_benchmark_and_the_picture_taker_can_be_loaded():
    """They share the tests' helpers, but are started from the top of the checkout."""
    subprocess.run(
        [sys.executable, "-c", "import tests.bench.__main__, tests.pictures"], cwd=ROOT, check=True
    )
