from hypothesis import given
from hypothesis import strategies as st

from callslip.entries.editing import render, replace_body, set_key

LINE = st.text(min_size=1, max_size=12).map(lambda text: " ".join(text.split())).filter(bool)
VALUES = LINE | st.booleans() | st.integers(1, 5) | st.lists(LINE, min_size=1, max_size=2)
OWN_KEYS = st.sampled_from(["type", "created", "origin-id", "origin_id", "on", "007", "主题"])


@given(LINE, st.dictionaries(OWN_KEYS, VALUES), st.sampled_from(["", "Body\r\n", "\n---\na: b\n---"]))
def test_a_new_memory_is_what_setting_each_key_gives(description, own, body):
    fields = {"description": description, **own}
    text = ""
    for key, value in fields.items():
        text = set_key(text, key, value, form="memory", path="")
    assert render("memory", fields, body) == replace_body(text, body)
