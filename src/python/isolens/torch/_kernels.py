"""Calls the native kernels. They take bare addresses, so the modules beside this one must check every tensor."""

import os
import threading
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from isolens import _native, _runtime  # noqa: F401 (it sets the native module up)
from isolens.errors import OutOfMemoryError, UsageError

Kernels = _native.TensorKernels

# The kernels count with 32 bits.
MOST_ELEMENTS = 2**31 - 1


class _PerThread(threading.local):
    """Kernels serve one thread and one stream, since they keep scratch memory between calls."""

    def __init__(self) -> None:
        self.kernels: dict[tuple[int, int], Kernels] = {}


_own = _PerThread()
# A forked process must not free its parent's GPU memory, so it keeps those kernels, and never uses them.
_inherited: list[object] = []


def _forget_parent() -> None:
    _inherited.append(_own.kernels)
    _own.kernels = {}


os.register_at_fork(after_in_child=_forget_parent)


def empty_cache() -> None:
    """Frees the scratch memory that this thread's calls have kept. It lies outside torch's allocator."""
    _own.kernels.clear()


def call[Result](device: torch.device, method: Callable[..., Result], *arguments: Any) -> Result:
    """Calls a method of the kernels for that device, on its current stream."""
    if device.type == "cpu":
        key = (-1, torch.get_num_threads())
    elif device.index != torch.cuda.current_device():
        with torch.cuda.device(device):
            return call(device, method, *arguments)
    else:
        # torch.cuda.current_stream() takes longer than a small kernel does.
        key = (device.index, torch._C._cuda_getCurrentRawStream(device.index))
    kernels = _own.kernels.get(key)
    if kernels is None:
        flag = torch.zeros(1, dtype=torch.int32, device="cpu", pin_memory=key[0] >= 0)
        kernels = _own.kernels[key] = Kernels(None, key[1], flag) if key[0] < 0 else Kernels(key[1], 0, flag)
    try:
        return method(kernels, *arguments)
    except OutOfMemoryError:
        # torch holds on to the memory of tensors that are gone.
        torch.cuda.empty_cache()
        return method(kernels, *arguments)


def check_tensor(argument: str, tensor: object, device: torch.device | None = None) -> Tensor:
    """Requires a dense tensor of real numbers on the CPU or CUDA, and on `device` if that is given."""
    if not isinstance(tensor, Tensor):
        raise TypeError(f"{argument}: expected a tensor, but got {type(tensor).__name__}")
    if not (tensor.is_cuda or tensor.is_cpu) or tensor.layout is not torch.strided or tensor.is_nested:
        raise UsageError(f"{argument}: expected a dense tensor on the CPU or CUDA, but it is on {tensor.device}")
    if tensor.dtype.is_complex:
        raise TypeError(f"{argument}: expected real numbers, but got {tensor.dtype}")
    if device is not None and tensor.device != device:
        raise UsageError(f"{argument} is on {tensor.device}, but the other tensors are on {device}")
    return tensor


def dense(tensor: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """Gives the tensor itself if the kernels can read it as it is."""
    if tensor.dtype is dtype and tensor.is_contiguous() and not tensor.is_neg():
        return tensor
    return tensor.to(dtype).resolve_neg().contiguous()


def index_type(argument: str, tensor: Tensor) -> torch.dtype:
    """The kernels take indices of 32 or 64 bits."""
    dtype = tensor.dtype
    if dtype.is_floating_point or dtype is torch.bool:
        raise TypeError(f"{argument}: expected integers, but got {dtype}")
    return torch.int32 if dtype is torch.int32 else torch.int64


def address(tensor: Tensor | None) -> int:
    """Zero stands for an array that is not there."""
    return 0 if tensor is None else tensor.data_ptr()


def needs_gradient(tensor: Tensor) -> bool:
    """If none is needed, a call saves the time that autograd's bookkeeping takes."""
    return bool(tensor.requires_grad and torch.is_grad_enabled())


def apply_of(function: Any) -> Callable[..., Any]:
    """Gives an autograd function's `apply`, less the slow checks for torch.func, which these do not support."""
    apply: Callable[..., Any] = super(torch.autograd.Function, function).apply
    return apply
