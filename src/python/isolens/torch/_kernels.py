"""Calls the native kernels. They take bare addresses, so the modules beside this one must check every tensor."""

import functools
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, cast

import torch
from torch import Tensor
from torch.autograd import forward_ad

from isolens import _native, _runtime  # noqa: F401 (it sets the native module up)
from isolens.errors import OutOfMemoryError, UsageError

Kernels = _native.TensorKernels

# The kernels count with 32 bits.
MOST_ELEMENTS = 2**31 - 1


class _Cache:
    """Kernels serve one thread and one stream, since they keep scratch memory between calls."""

    def __init__(self) -> None:
        self.kernels: dict[tuple[int, int], Kernels] = {}
        _caches.add(self)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.cache = _Cache()


_caches: weakref.WeakSet[_Cache] = weakref.WeakSet()
_own = _PerThread()
# A fork ends all other threads, which would free their kernels before we could speak up.
_held_while_forking: list[Kernels] = []


def _hold_kernels() -> None:
    _held_while_forking.extend(kernels for cache in list(_caches) for kernels in list(cache.kernels.values()))


def _forget_parent() -> None:
    _native.keep_for_ever(_held_while_forking.copy())
    _own.cache.kernels.clear()


os.register_at_fork(before=_hold_kernels, after_in_parent=_held_while_forking.clear, after_in_child=_forget_parent)


def empty_cache() -> None:
    """Frees the scratch memory that this thread's calls have kept. It lies outside torch's allocator."""
    _own.cache.kernels.clear()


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
    cache = _own.cache.kernels
    kernels = cache.get(key)
    if kernels is None:
        flag = torch.zeros(1, dtype=torch.int32, device="cpu", pin_memory=key[0] >= 0)
        kernels = cache[key] = Kernels(None, key[1], flag) if key[0] < 0 else Kernels(key[1], 0, flag)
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


def is_stored_as(tensor: Tensor, dtype: torch.dtype) -> bool:
    """Torch leaves some values implied: negations, and the zeros of some gradients."""
    return tensor.dtype is dtype and not tensor.is_neg() and tensor.data_ptr() != 0


def dense(tensor: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """Gives the tensor itself if the kernels can read it as it is."""
    if is_stored_as(tensor, dtype) and tensor.is_contiguous():
        return tensor
    if tensor._is_zerotensor():
        tensor = tensor.clone()
    if tensor.data_ptr() == 0 and tensor.numel() > 0:
        raise UsageError(f"the tensor of shape {tuple(tensor.shape)} has no memory, so its values cannot be read")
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


def run_eagerly[Function: Callable[..., Any]](function: Function) -> Function:
    """Torch cannot see what the kernels do, so a trace or a tangent would leave them out without a word."""

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if torch._C._get_tracing_state() or forward_ad._current_level >= 0:
            raise UsageError(f"{function.__name__} supports neither torch.jit.trace nor forward-mode gradients")
        return function(*arguments, **keywords)

    return cast("Function", torch.compiler.disable(checked))
