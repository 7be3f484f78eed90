import numpy as np
import pandas as pd
import pytest

from axioms.crowd.tables.encoding import encode


@pytest.mark.parametrize("dtype", [object, "string", "string[python]"])
@pytest.mark.parametrize("last", ["a longer id in the last block", " ", None])
def test_many_text_ids_keep_their_values_order_and_type(dtype, last):
    texts = [f"task-é{i}" for i in np.random.default_rng(0).integers(50_000, size=40_000)]
    column = pd.Series([*texts, last], dtype=dtype)
    kept = [text for text in [*texts, last] if text and text.strip()]

    codes, ids = encode(column)

    assert ids.tolist() == sorted(set(kept)) and ids.dtype == column.dtype
    assert ids[codes[codes >= 0]].tolist() == kept
