from hypothesis import given, settings
from hypothesis import strategies as st

from longlist.generator.design.fonts import Type
from longlist.generator.paginate.text import plain_text, wrap

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@quick
@given(st.lists(st.text("abW&é", min_size=1, max_size=30), min_size=1, max_size=12), st.integers(30, 200))
def test_wrapping_keeps_the_text_within_the_width_and_closes_its_tags(words, width):
    html = "<b>" + " ".join(words).replace("&", "&amp;") + "</b>"
    lines = wrap(html, Type("Lato", 9), width)
    assert "".join(plain_text(line.html) for line in lines).replace(" ", "") == "".join(words)
    assert all(line.width <= width + 0.01 for line in lines)
    assert all(line.html.startswith("<b>") and line.html.endswith("</b>") for line in lines)
