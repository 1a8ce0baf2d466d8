#pragma once

#include "kernels/cuda/device.h"

namespace isolens::kernels {

struct ElementJob;
struct RasterBackward;
template <class Feature>
struct CompositeBackward;

namespace cuda {
void run_elements(const Device& device, size_t count, const ElementJob& job);

/// These jobs have schedules of their own.
void run_backward(const Device& device, size_t count, const RasterBackward& kernel);
template <class Feature>
void run_backward(const Device& device, size_t count, const CompositeBackward<Feature>& kernel);
}  // namespace cuda

}  // namespace isolens::kernels
