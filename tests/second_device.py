"""Simulates a GPU on the CPU, strictly enough to catch tensors that are on the wrong device.

It passes for `mps`, since torch runs none of that device's code until a tensor is made there.
"""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

DEVICE, CPU = torch.device("mps"), torch.device("cpu")
T = torch.Tensor
# As on CUDA, these may take tensors from both sides.
_MAY_MIX = {T.copy_, T.data.__set__, torch._has_compatible_shallow_copy_type, T.__format__}
_INDEXING = {T.__getitem__, T.__setitem__}
# The lengths of packed sequences stay on the CPU.
_PACKING = {torch._pack_padded_sequence, torch._pad_packed_sequence, torch.lstm}


def is_remote(tensor):
    """The mark is on the storage, so that views and parameters share it."""
    return getattr(tensor.untyped_storage(), "is_remote", False)


def _placed(result, remote):
    for tensor in tree_leaves(result):
        if isinstance(tensor, T):
            tensor.untyped_storage().is_remote = remote
    return result


def _names_device(value):
    return isinstance(value, torch.device) or (isinstance(value, str) and value in ("cpu", "mps"))


class SecondDevice(TorchFunctionMode):
    operations = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [one for one in tree_leaves((args, kwargs)) if isinstance(one, T)]
        remote = any(map(is_remote, tensors))
        self.operations += remote
        if function == T.device.__get__ and remote:
            return DEVICE
        if function == T.is_cpu.__get__ and remote:
            return False
        if function in (T.to, T.cpu, T.type_as):
            return self._move(function, args, kwargs)
        if function in (T.numpy, T.__array__) and remote:
            raise TypeError("NumPy was given a tensor that is not on the CPU.")
        if _names_device(wanted := kwargs.get("device")) and torch.device(wanted) in (DEVICE, CPU):
            result = function(*args, **kwargs | {"device": CPU})
            is_given = any(result is one for one in tensors)
            return _placed(result.clone() if is_given else result, torch.device(wanted) == DEVICE)
        if remote and function not in _MAY_MIX:
            self._check(function, args, tensors)
        result = function(*args, **kwargs)
        if remote and function == torch._pack_padded_sequence:
            return _placed(result[0], True), result[1]
        return _placed(result, True) if remote and function not in _MAY_MIX else result

    @staticmethod
    def _check(function, args, tensors):
        if function in _INDEXING:
            target, index, *value = args
            parts = index if isinstance(index, tuple) else [index]
            listed = [one for one in parts if isinstance(one, T | list)]
            if not listed:
                # A slice may be filled from either side.
                return
            # An index may stay on the CPU.
            tensors = [one for one in [target, *value] if isinstance(one, T)]
        elif function in _PACKING:
            tensors = [one for one in tensors if one.is_floating_point()]
        if any(one.ndim and not is_remote(one) for one in tensors):
            raise RuntimeError(f"{function.__name__} mixes the CPU with the second device.")

    @staticmethod
    def _move(function, args, kwargs):
        tensor, *rest = args
        given = [*rest, *kwargs.values()]
        places = [torch.device(one) == DEVICE for one in given if _names_device(one)]
        places += [is_remote(one) for one in given if isinstance(one, T)]
        remote = False if function == T.cpu else next(iter(places), is_remote(tensor))
        rest = [CPU if _names_device(one) else one for one in rest]
        kwargs = {key: CPU if _names_device(one) else one for key, one in kwargs.items()}
        result = function(tensor, *rest, **kwargs)
        is_same = result.untyped_storage() is tensor.untyped_storage()
        return _placed(
            result.clone() if is_same and remote != is_remote(tensor) else result, remote
        )
