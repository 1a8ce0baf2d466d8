"""The three compositors. The kernels keep a pixel's layers and channels together, as the rasterizers give them."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from isolens import _native
from isolens.errors import UsageError
from isolens.torch._kernels import (
    MOST_ELEMENTS,
    Kernels,
    apply_of,
    call,
    check_tensor,
    dense,
    index_type,
    is_stored_as,
    needs_gradient,
    run_eagerly,
)

_Compositor = _native.Compositor


def _by_pixel(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    """Gives (N, K, H, W) with K fastest, which a permuted array of fragments has already."""
    if is_stored_as(tensor, dtype) and tensor.is_contiguous(memory_format=torch.channels_last):
        return tensor
    return dense(tensor.permute(0, 2, 3, 1), dtype).permute(0, 3, 1, 2)


def _by_point(features: Tensor) -> Tensor:
    """Gives (C, P) with C fastest."""
    dtype = torch.float16 if features.dtype is torch.float16 else torch.float32
    if is_stored_as(features, dtype) and features.stride() == (1, features.shape[0]):
        return features
    return dense(features.t(), dtype).t()


def _stack_of(index: Tensor, alphas: Tensor, features: Tensor, compositor: _Compositor) -> tuple[Any, ...]:
    """Gives the Stack of tensor_kernels.cpp."""
    images, layers, height, width = alphas.shape
    channels, points = features.shape
    addresses = index.data_ptr(), alphas.data_ptr(), features.data_ptr()
    return *addresses, images * height * width, layers, points, channels, compositor, features.dtype is torch.float16


def _blend(
    pointsidx: Tensor, given_alphas: Tensor, given_features: Tensor, compositor: _Compositor
) -> tuple[Tensor, ...]:
    """Gives the image, and then the inputs as the kernels read them."""
    channels, points = given_features.shape

    def blend(kernels: Kernels) -> tuple[Tensor, ...]:
        # The device checks the indices while the rest is made ready.
        index = _by_pixel(pointsidx, index_type("pointsidx", pointsidx))
        checked = torch.empty_like(index, dtype=torch.int32)
        kernels.check_indices(
            index.data_ptr(), index.dtype is torch.int64, checked.data_ptr(), index.numel(), -1, points
        )
        alphas, features = _by_pixel(given_alphas, torch.float32), _by_point(given_features)
        images, _, height, width = alphas.shape
        strides = height * width * channels, 1, width * channels, channels
        image = features.new_empty_strided((images, channels, height, width), strides)
        if not kernels.composite(_stack_of(checked, alphas, features, compositor), image.data_ptr()):
            raise UsageError(f"pointsidx: an index is neither -1 nor one of the {points} points of pt_clds")
        return image, checked, alphas, features

    return call(pointsidx.device, blend)


class _Composite(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, alphas: Tensor, features: Tensor, arguments: tuple[Tensor, _Compositor]) -> Tensor:
        pointsidx, ctx.compositor = arguments
        image, *inputs = _blend(pointsidx, alphas, features, ctx.compositor)
        ctx.save_for_backward(*inputs)
        return image

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, of_image: Tensor) -> tuple[Tensor, Tensor, None]:
        index, alphas, features = ctx.saved_tensors
        # A hook such as save_on_cpu may hand them back with other strides.
        index, alphas, features = _by_pixel(index, torch.int32), _by_pixel(alphas, torch.float32), _by_point(features)
        of_pixels = _by_pixel(of_image, features.dtype)
        of_alphas = torch.empty_like(alphas)
        of_features = alphas.new_empty(features.shape[::-1])
        arrays = of_pixels.data_ptr(), of_alphas.data_ptr(), of_features.data_ptr()
        call(alphas.device, Kernels.composite_backward, _stack_of(index, alphas, features, ctx.compositor), *arrays)
        return of_alphas, of_features.t(), None


_blend_with_gradient = apply_of(_Composite)


def _composite(pointsidx: Tensor, alphas: Tensor, features: Tensor, compositor: _Compositor) -> Tensor:
    device, shape = check_tensor("pointsidx", pointsidx).device, pointsidx.shape
    if len(shape) != 4 or not 1 <= shape[1] <= _native.max_layers:
        raise UsageError(f"pointsidx: expected (N, K, H, W) with K up to {_native.max_layers}, but got {tuple(shape)}")
    if check_tensor("alphas", alphas, device).shape != shape:
        raise UsageError(f"alphas: expected the shape of pointsidx, {tuple(shape)}, but got {tuple(alphas.shape)}")
    size = check_tensor("pt_clds", features, device).shape
    if len(size) != 2 or size[0] < 1 or max(size) > MOST_ELEMENTS:
        raise UsageError(f"pt_clds: expected the shape (C, P), but got {tuple(size)}")
    if needs_gradient(alphas) or needs_gradient(features):
        image: Tensor = _blend_with_gradient(alphas, features, (pointsidx, compositor))
    else:
        image = _blend(pointsidx, alphas, features, compositor)[0]
    return image if image.dtype is features.dtype or not features.is_floating_point() else image.to(features.dtype)


@run_eagerly
def alpha_composite(pointsidx: Tensor, alphas: Tensor, pt_clds: Tensor) -> Tensor:
    """Lets near points hide far ones: the sum of f[k] a[k] prod(1 - a[j], j < k).

    Args:
        pointsidx: (N, K, H, W) integers, with the nearest point first and -1 in unused slots.
        alphas: (N, K, H, W), from 0 to 1.
        pt_clds: (C, P), the features of all points. Half precision is read as it is, and summed in float32.

    Returns:
        (N, C, H, W) of the features' type, laid out channels last, with gradients for `alphas` and `pt_clds`.
    """
    return _composite(pointsidx, alphas, pt_clds, _Compositor.alpha)


@run_eagerly
def weighted_sum(pointsidx: Tensor, alphas: Tensor, pt_clds: Tensor) -> Tensor:
    """Gives the sum of f[k] a[k]. It takes (N, K, H, W), (N, K, H, W) and (C, P), as `alpha_composite` does."""
    return _composite(pointsidx, alphas, pt_clds, _Compositor.sum)


@run_eagerly
def norm_weighted_sum(pointsidx: Tensor, alphas: Tensor, pt_clds: Tensor) -> Tensor:
    """Gives `weighted_sum` of the same arguments, divided by the sum of a[k], or by 1e-4 if that is larger."""
    return _composite(pointsidx, alphas, pt_clds, _Compositor.norm)
