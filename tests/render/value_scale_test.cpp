// Slices and colours must not depend on where the values or the lengths lie among the numbers.
#include <algorithm>
#include <glm/geometric.hpp>

#include "render/pipeline.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

namespace isolens::testing {
namespace {

struct Units {
  double offset = 0;
  double scale = 1;
  double length = 1;
  /// The slope and the intercept carry the change, and the stored values stay.
  bool is_in_header = false;
};

Image picture_of(const BackendPointer& backend, const Units& units, const char* colour_by) {
  glm::dmat4 placement(units.length);
  placement[3][3] = 1;
  Scene scene = scene_of_field(glm::ivec3(24), placement,
                               [](glm::dvec3 at) { return 8 - glm::distance(at, {10, 11, 12.5}); });
  const auto ramp = std::make_shared<Volume>(
      VolumeInfo{.dims = glm::ivec3(24), .type = ScalarType::f64, .index_to_world = placement});
  if (units.is_in_header) std::tie(ramp->slope, ramp->intercept) = std::pair(units.scale, units.offset);
  auto* const values = reinterpret_cast<double*>(ramp->allocate_voxels());
  for (int voxel = 0; voxel < 24 * 24 * 24; ++voxel) {
    const double value = voxel % 24 + voxel / 24 % 24 * 0.5;
    values[voxel] = units.is_in_header ? value : value * units.scale + units.offset;
  }
  add_source(scene, ramp);
  const auto range = std::vector{units.offset, units.offset + 35 * units.scale};
  apply_settings({{"colour-by", {colour_by}},
                  {"colour-volume", {1.0}},
                  {"colour-bar", {false}},
                  {"slices", {}},
                  {"slice-volume", {1.0}},
                  {"slice-planes", {"z"}},
                  {"slice-window", {range}}},
                 scene);
  return Pipeline(backend).render(scene).download();
}

TEST_ON_BOTH_BACKENDS("Slices and colours are the same at any offset and scale", "[style]") {
  for (const char* const colour_by : {"volume", "radius", "height"}) {
    const Image plain = picture_of(backend, {}, colour_by);
    for (const Units& units : {Units{1e9},
                               {-1e13},
                               {0, 1e-60},
                               {0, 1e100},
                               {1e9, 1, 1, true},
                               {0, 1e-50, 1, true},
                               {0, 1, 1e-25},
                               {0, 1, 1e25}}) {
      CAPTURE(colour_by, units.offset, units.scale, units.length, units.is_in_header);
      const Image picture = picture_of(backend, units, colour_by);
      int unlike = 0;
      for (size_t pixel = 0; pixel < plain.pixels.size(); ++pixel)
        unlike += std::abs(plain.pixels[pixel].green - picture.pixels[pixel].green) > 3 ? 1 : 0;
      CHECK(unlike < 10);
    }
  }
}

}  // namespace
}  // namespace isolens::testing
