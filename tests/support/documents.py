"""The examples in the documentation, so that tests run what people read."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(document, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / document).read_text("utf-8"), re.M | re.S)
