"""Where a rival's time goes, which tells how much faster it could be."""

import time
from functools import partial

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.speed.race import Work
from tst.chat.eight_bit import EightBitLinear

_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm", "mkldnn::_linear_pointwise")
_SIDE, _REPEATS = 2048, 10
PRODUCT_OPERATIONS = 2 * _SIDE**3 * _REPEATS


def square_products(dtype: torch.dtype = torch.float32) -> Work:
    """A rival that shows the machine's limit. It takes `PRODUCT_OPERATIONS`."""
    rows, layer = torch.randn(_SIDE, _SIDE), nn.Linear(_SIDE, _SIDE, bias=False)
    layer.requires_grad_(False)
    if dtype == torch.qint8:
        multiply = partial(EightBitLinear(layer), rows)
    else:
        multiply = partial(layer.to(dtype), rows.to(dtype))
    return lambda: [len(multiply()) for _ in range(_REPEATS)]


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
