"""Write the HTML report."""

from stages.stage import Stage, run
from stages.systems import all_systems
from tst.workflow.page import write_page


def main(stage: Stage) -> None:
    test, out = stage.data / "test", stage.data / "report.html"
    write_page(stage.dataset, all_systems(stage), test, stage.metrics, stage.plots, out)


if __name__ == "__main__":
    run(main)
