// The module of rasterizing and shading. Its passes are compiled together, so that their headers are parsed
// once.
#include "kernels/cuda/device/chunk_order.cuh"
#include "kernels/cuda/device/large_faces.cuh"
#include "kernels/cuda/device/resolve.cuh"
#include "kernels/cuda/device/shade.cuh"
#include "kernels/cuda/device/small_primitives.cuh"
