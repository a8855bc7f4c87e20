from hypothesis import strategies as st

_KEYS = st.sampled_from(["name", "hours", "item", "quantity", "school", "words", "a.b", ""])
_SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 30),
    st.integers(),
    st.floats(),
    st.sampled_from(["Kodjo", "bednet", "road", "4", "", " ", "\0"]),
    st.text(max_size=5),
)
json_values = st.recursive(
    _SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3), max_leaves=8
)
