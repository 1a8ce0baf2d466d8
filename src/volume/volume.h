#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"
#include "kernels/surface_options.h"
#include "volume/read_options.h"

namespace isolens {

using kernels::Inside;
using kernels::ScalarType;

/// Of the finite values, after slope and intercept. All zero when there are none.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  uint64_t finite_count = 0;
};

/// A surface that makes a good first picture.
struct SuggestedSurface {
  double level = 0;
  Inside inside = Inside::above;
  std::optional<Colour> colour;
};

/// Where a Camera starts, in its own degrees.
struct SuggestedView {
  double azimuth = 30;
  double elevation = 20;
  double roll = 0;
};

struct Atom {
  /// Zero for a ghost, or an element that the file does not name.
  int atomic_number = 0;
  /// In world coordinates.
  glm::dvec3 position{0};
};

/// A loaded volume. It owns its voxels, and is shared as const once loaded.
struct Volume {
  /// The path or sample name that opens it again.
  std::string source;
  /// With `source`, these give the same volume again.
  ReadOptions read_options;
  std::vector<ReadChoice> read_choices;
  /// What to call it: the file's name, or the sample's.
  std::string name;
  std::string format;

  /// x varies fastest.
  glm::ivec3 dims{0};
  int frames = 1;
  /// Empty, or for each frame its time, channel, orbital or file.
  std::vector<std::string> frame_names;
  ScalarType type = ScalarType::f32;
  /// Frame after frame, in this machine's byte order.
  std::unique_ptr<std::byte[]> data;
  /// A voxel's value is stored * slope + intercept. The slope is finite and not zero.
  double slope = 1;
  double intercept = 0;

  /// Takes (i, j, k, 1) to a voxel's centre. Finite and invertible.
  glm::dmat4 index_to_world{1};
  bool has_geometry = false;
  /// World axes point to the patient's left, posterior and superior.
  bool is_lps = false;
  /// Of world coordinates, such as "mm"; empty when unknown.
  std::string units;
  /// The grid is one whole cell of a crystal: voxel `dims[axis]` along each axis would be voxel 0 again.
  bool is_periodic = false;
  std::vector<Atom> atoms;

  /// Of the first frame.
  Statistics statistics;
  /// Of all frames together: the range for a slider.
  Statistics overall_statistics;
  /// Never empty once loaded.
  std::vector<SuggestedSurface> suggested_surfaces;
  /// Above 1 where the corners are known to be empty.
  double suggested_zoom = 1;
  SuggestedView suggested_view;
  /// Flaws in the file that still left one way to read it.
  std::vector<std::string> warnings;

  size_t voxels_per_frame() const {
    return static_cast<size_t>(dims.x) * static_cast<size_t>(dims.y) * static_cast<size_t>(dims.z);
  }
  size_t bytes_per_frame() const { return voxels_per_frame() * kernels::size_of(type); }
  kernels::Voxels voxels(int frame) const {
    return {data.get() + bytes_per_frame() * static_cast<size_t>(frame),
            type,
            {dims.x, dims.y, dims.z},
            slope,
            intercept};
  }
};

}  // namespace isolens
