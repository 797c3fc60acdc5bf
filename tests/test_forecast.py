"""tests/test_pipeline.py checks which stages are forecast."""

from stages.forecast import forecast
from tst.storage.files import write_json


def test_the_forecast_adds_up_only_the_stages_that_will_run(tmp_path):
    times, stages = tmp_path / "times.json", ["delete", "train.b-gst"]
    assert "No earlier run" in forecast(stages, times, "cpu")
    minutes = {"delete": 4.5, "train.b-gst": 20, "train.g-gst": 30}
    write_json(times, {"profiles": ["cpu"], "hardware": "a laptop", "minutes": minutes})
    assert "(delete, train.b-gst). Expect about 25 min" in forecast(stages, times, "cpu")
    assert forecast([*stages, "train.ale"], times, "cpu").endswith("(a laptop), plus train.ale.")
    assert "will replace the results of cpu" in forecast(stages, times, "quick")
    assert forecast([], times, "quick") == "nothing else needs to run."
