from tst.storage.files import write_json
from tst.workflow.forecast import forecast


def test_the_forecast_adds_up_the_stages_that_will_run(tmp_path):
    assert "no earlier run" in forecast(tmp_path, "cpu", ["b-gst"])
    for method, minutes in [(None, 4.5), ("b-gst", 20), ("g-gst", 30)]:
        record = {"method": method, "minutes": minutes, "hardware": "a laptop"}
        write_json(tmp_path / f"{method}.json", record | {"params": {"profile": "cpu"}})
    assert "about 29 min" in forecast(tmp_path, "cpu", ["b-gst"])
    assert "will replace the results of profile cpu" in forecast(tmp_path, "quick", ["b-gst"])
