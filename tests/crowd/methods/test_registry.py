import inspect
import pickle

import pytest

from axioms import InputError
from axioms.crowd import METHODS, aggregate
from axioms.crowd.methods.registry import RECORDS


@pytest.mark.parametrize("method", METHODS)
def test_a_record_lists_the_options_of_its_function(method):
    record = RECORDS[method]

    assert record.options == tuple(inspect.signature(record.load()).parameters)[1:]


@pytest.mark.parametrize("method", METHODS)
def test_a_record_says_whether_a_third_class_is_refused(method):
    matrix = [["a", "b", "c"]] * 2

    if RECORDS[method].two_classes:
        with pytest.raises(InputError, match=f"{method} takes two.*'c'. Use the method auto"):
            aggregate(matrix, method)
    else:
        assert aggregate(matrix, method).labels.tolist() == ["a", "b", "c"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("method", METHODS)
def test_a_record_says_whether_each_class_gets_a_probability(method):
    result = pickle.loads(pickle.dumps(aggregate([["a", "b", None], ["a", "b", None]], method)))

    if RECORDS[method].probabilities:
        rows = result.to_frame(probabilities=True)
        assert rows["p(a)"][0] == rows["probability"][0] == pytest.approx(1 - rows["p(b)"][0])
        assert result.probabilities.loc[2].isna().all()
    else:
        with pytest.raises(InputError, match="gives no probabilities"):
            result.to_frame(probabilities=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("method", METHODS)
def test_every_option_refuses_a_value_of_the_wrong_type(method):
    for option in RECORDS[method].options:
        for value in ("no", [[1], [2, 3]], object()):
            with pytest.raises(InputError):
                aggregate([[0, 1], [0, 1]], method, **{option: value})


@pytest.mark.parametrize("method", ["DawidSkene", None, ["kos"], 3])
def test_anything_but_a_name_is_refused_with_the_names(method):
    with pytest.raises(InputError, match="Choose from auto, dawid-skene"):
        aggregate([[0, 1]], method)
