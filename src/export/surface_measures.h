// The exact counts and measures of a scene's surfaces, which saved pictures hold and image tests compare.
#pragma once

#include "io/scene/scene_record.h"
#include "render/pipeline.h"

namespace isolens {

/// Measuring needs the whole mesh in host memory, so larger ones go without.
inline constexpr uint64_t most_measured_triangles = 1 << 24;

/// The area of each surface without its caps, for a scene that has them.
std::vector<double> areas_without_caps(Pipeline& pipeline, const Scene& scene);

/// Gives one for each surface, or none at all past `most_measured_triangles`. The area leaves out caps, and a
/// hidden surface counts as empty.
std::vector<SurfaceMeasures> measure_surfaces(Pipeline& pipeline, const Scene& scene);

/// The record has the volumes' hashes and those measures.
SceneRecord measured_record(Pipeline& pipeline, const Scene& scene);

}  // namespace isolens
