"""When workers cannot be used, the warning names the true cause."""

import joblib
import pytest

import rqnb


def test_a_backend_that_gives_no_results_as_they_come():
    with (
        joblib.parallel_config(backend="multiprocessing", n_jobs=2),
        pytest.warns(UserWarning, match="joblib's backend could not be used") as warned,
    ):
        found = rqnb.simulate("duel", 10, seed=1)
    assert "rules" not in str(warned[0].message)
    assert found.records == rqnb.simulate("duel", 10, seed=1).records
