// The ways to draw a volume's own voxels. docs/reference/rendering.md defines each.
#pragma once

#include <cstdint>

namespace isolens::kernels {

/// One view can show this many volumes or channels at once.
inline constexpr int max_volumes = 8;

enum class VolumeMode : uint8_t { composite, maximum, minimum, mean };
enum class VolumeLight : uint8_t { none, gradient, shadows };

}  // namespace isolens::kernels
