"""Where a rival's time goes, which tells how much faster it could be."""

import time

from torch.profiler import ProfilerActivity, profile
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.speed.race import Work

_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm", "mkldnn::_linear_pointwise")


def percent_multiplying(work: Work) -> float:
    """Of a warm run's time. The rest is in smaller operations, and in Python."""
    work()
    with profile(activities=[ProfilerActivity.CPU]) as profiler:
        start = time.perf_counter()
        work()
        microseconds = 1e6 * (time.perf_counter() - start)
    products = [one for one in profiler.key_averages() if one.key in _PRODUCTS]
    return 100 * float(sum(one.self_cpu_time_total for one in products)) / microseconds


def billions_of_operations(work: Work) -> float:
    """In matrix products, forward and backward. Those of `for_inference` are not seen."""
    with FlopCounterMode(display=False) as counter:
        work()
    return float(counter.get_total_flops()) / 1e9
