// The module of marching cubes. Its passes are compiled together, so that their headers are parsed once.
#include "kernels/cuda/device/brick_choice.cuh"
#include "kernels/cuda/device/brick_scan.cuh"
#include "kernels/cuda/device/depth_estimate.cuh"
#include "kernels/cuda/device/lone_bricks.cuh"
