// The one way to launch a kernel. nvcc compiles each .cu file in device/ to a fatbin that holds no host code,
// and the build embeds it as data. So any C++ compiler can build the rest, even one that nvcc cannot drive.
//
// A kernel is declared once, in a header that both compilers read:
//
//   ISOLENS_KERNEL(raster_module, draw_points, ISOLENS_GRID_CONSTANT RasterWork work);
//
// nvcc sees a function with C linkage, and so refuses a definition that has other parameters. The host sees a
// Kernel, whose call converts its arguments to those same parameters:
//
//   draw_points(device, {blocks, threads}, work);
#pragma once

#include <cstdint>

#ifdef __CUDACC__

#define ISOLENS_GRID_CONSTANT const __grid_constant__
#define ISOLENS_KERNEL(module, name, ...) extern "C" __global__ void name(__VA_ARGS__)

#else

#include "kernels/cuda/launch.h"

#define ISOLENS_GRID_CONSTANT const
#define ISOLENS_KERNEL(module, name, ...) \
  inline constinit Kernel<void(__VA_ARGS__)> name { module, #name }

#endif

/// Calls `VISIT(suffix, type)` for each ScalarType, for the kernels that are compiled once for each.
// clang-format off
#define ISOLENS_STORED_TYPES(VISIT)                                                \
  VISIT(u8, uint8_t) VISIT(i8, int8_t) VISIT(u16, uint16_t) VISIT(i16, int16_t)    \
  VISIT(u32, uint32_t) VISIT(i32, int32_t) VISIT(f16, Half) VISIT(f32, float) VISIT(f64, double)
// clang-format on

namespace isolens::kernels::cuda {

inline constexpr int warp_size = 32;

/// Most kernels have blocks of four warps, which leaves the GPU free to fit them around their registers.
inline constexpr int warps_per_block = 4;
inline constexpr int threads_per_block = warps_per_block * warp_size;

}  // namespace isolens::kernels::cuda
