// What is known of a volume without reading its voxels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"
#include "kernels/surface_options.h"
#include "volume/read_options.h"

namespace isolens {

using kernels::Inside;
using kernels::ScalarType;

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
  /// It is zero for a ghost atom, or an element that the file does not name.
  int atomic_number = 0;
  /// The position is in world coordinates.
  glm::dvec3 position{0};
};

/// One of the quantities that are sampled at each time step: a dye, a colour or a component of a vector.
struct Channel {
  /// Both are empty unless the file gives them.
  std::string name;
  std::optional<Colour> colour;

  bool operator==(const Channel&) const = default;
};

/// One level of a pyramid: the same region of the world on another grid.
struct Resolution {
  glm::ivec3 dims{0};
  glm::dmat4 index_to_world{1};
};

/// Names a frame, which is the 3D grid of one time step and channel, at one resolution.
struct FrameId {
  /// The same time step and channel in the flat numbering of `--frame`.
  int number = 0;
  int time = 0;
  int channel = 0;
  /// Zero is the finest.
  int resolution = 0;
};

struct VolumeInfo {
  /// The path or sample name that opens it again.
  std::string source;
  /// With `source`, these give the same volume again.
  ReadOptions read_options;
  std::vector<ReadChoice> read_choices;
  /// What to call it: the file's name, or the sample's.
  std::string name;
  std::string format;

  /// The size of the finest grid, in which x varies fastest.
  glm::ivec3 dims{0};
  /// The number of time steps times the number of channels.
  int frames = 1;
  /// Either empty, or for each frame its time, channel, orbital or file.
  std::vector<std::string> frame_names;
  /// There is always one at least, and their number divides `frames`.
  std::vector<Channel> channels = std::vector<Channel>(1);
  /// How far the frame number moves from one channel to the next. Frames are numbered in the order of the
  /// file's axes, so this is 1 where channels count fastest, and the number of time steps where time does.
  int channel_stride = 1;
  /// The levels of a pyramid after the finest, each coarser than the one before.
  std::vector<Resolution> coarser_resolutions;

  ScalarType type = ScalarType::f32;
  /// A voxel's value is stored * slope + intercept. The slope is finite and not zero.
  double slope = 1;
  double intercept = 0;

  /// Takes (i, j, k, 1) to a voxel's centre. It is finite and invertible.
  glm::dmat4 index_to_world{1};
  bool has_geometry = false;
  /// World axes point to the patient's left, posterior and superior.
  bool is_lps = false;
  /// The unit of world coordinates, such as "mm". It is empty when unknown.
  std::string units;
  /// The grid is one whole cell of a crystal: voxel `dims[axis]` along each axis would be voxel 0 again.
  bool is_periodic = false;
  std::vector<Atom> atoms;

  /// Surfaces that the volume's maker chose. With none, Volume::suggested_surfaces looks at the values.
  std::vector<SuggestedSurface> preset_surfaces;
  /// It is above 1 where the corners are known to be empty.
  double suggested_zoom = 1;
  SuggestedView suggested_view;
  /// Flaws in the file that still left one way to read it.
  std::vector<std::string> warnings;

  size_t voxels_per_frame() const {
    return static_cast<size_t>(dims.x) * static_cast<size_t>(dims.y) * static_cast<size_t>(dims.z);
  }
  size_t bytes_per_frame() const { return voxels_per_frame() * kernels::size_of(type); }
  /// The same as `dims`, in the kernels' type.
  kernels::Int3 grid() const { return {dims.x, dims.y, dims.z}; }

  int channel_count() const { return static_cast<int>(channels.size()); }
  int time_steps() const { return frames / channel_count(); }
  /// The flat number of one channel of one time step.
  int frame_at(int time, int channel) const {
    return (time / channel_stride * channel_count() + channel) * channel_stride + time % channel_stride;
  }
  /// The inverse of `frame_at`.
  FrameId frame_id(int frame, int resolution = 0) const {
    const int run = frame / channel_stride;
    return {.number = frame,
            .time = run / channel_count() * channel_stride + frame % channel_stride,
            .channel = run % channel_count(),
            .resolution = resolution};
  }

  int resolution_count() const { return static_cast<int>(coarser_resolutions.size()) + 1; }
  Resolution resolution(int level) const {
    return level == 0 ? Resolution{dims, index_to_world} : coarser_resolutions.at(level - 1);
  }
};

}  // namespace isolens
