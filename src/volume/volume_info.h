// This much is known of a volume without reading its voxels.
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
#include "volume/derivation.h"
#include "volume/grid_stretch.h"
#include "volume/labels/label_looks.h"
#include "volume/read_options.h"

namespace isolens {

using kernels::Inside;
using kernels::ScalarType;

inline bool is_integer(ScalarType type) {
  return type != ScalarType::f16 && type != ScalarType::f32 && type != ScalarType::f64;
}

/// Such a surface makes a good first picture.
struct SuggestedSurface {
  double level = 0;
  Inside inside = Inside::above;
  std::optional<Colour> colour;
  /// A preset may be meant for one frame alone.
  std::optional<int> frame;
};

/// What a first look at a frame suggests.
struct Suggestion {
  std::vector<SuggestedSurface> surfaces;
  /// It is a label map, though it may have too many labels for a surface each.
  bool holds_labels = false;
  /// That was guessed from the values, and the other reading is nearly as likely.
  bool is_close_guess = false;
};

/// Says where a Camera starts, in its own degrees.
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

/// A channel is a quantity that is sampled at each time step: a dye, a colour or a component of a vector.
struct Channel {
  /// Both are empty unless the file gives them.
  std::string name;
  std::optional<Colour> colour;

  bool operator==(const Channel&) const = default;
};

/// A level of a pyramid covers the same region of the world with another grid.
struct Resolution {
  glm::ivec3 dims{0};
  /// Takes its indices to those of the finest.
  glm::dmat4 to_finest{1};
};

/// Names a frame, which is the 3D grid of one time step and channel, at one resolution.
struct FrameId {
  /// This names the same time step and channel in the flat numbering of `--frame`.
  int number = 0;
  int time = 0;
  int channel = 0;
  /// Zero is the finest.
  int resolution = 0;
};

/// What a file says that its values are. Some fields have usual levels of their own.
enum class Quantity : uint8_t {
  unknown,
  t_or_z_statistic,
  crystal_density,
  microscope_density,
  labels,
  /// They measure something, however much they look like labels.
  intensities,
};

struct Spread {
  double mean = 0;
  double deviation = 0;
};

/// Says how a map's grid lies in its crystal.
struct CrystalGrid {
  /// This is CCP4's number for it.
  int space_group = 1;
  /// A cell has this many voxels along each edge.
  glm::ivec3 sampling{0};
  /// The first voxel is this one of the crystal, counted from a cell's corner.
  glm::ivec3 start{0};
};

class Volume;
struct Structure;

/// How the user has turned and moved a volume.
struct Movement {
  glm::dvec3 turn{0};
  glm::dvec3 shift{0};
  /// It is null for a volume that lies where it was read.
  std::shared_ptr<const Volume> unmoved;
};

/// Returns a text such as "512 x 512 x 300".
std::string size_text(const glm::ivec3& dims);

struct VolumeInfo {
  /// This path or sample name opens it again.
  std::string source;
  /// With `source`, these give the same volume again.
  ReadOptions read_options;
  std::vector<ReadChoice> read_choices;
  /// This is the file's name, or the sample's.
  std::string name;
  std::string format;
  /// This names the array that was read, in a format that names its arrays.
  std::string array_name;
  /// These are the absolute paths of the files that its voxels came from, or will.
  std::vector<std::string> files;

  /// This is the size of the finest grid, in which x varies fastest.
  glm::ivec3 dims{0};
  /// This is the number of time steps times the number of channels.
  int frames = 1;
  /// Unless it is empty, it names each frame's time, channel, orbital or file.
  std::vector<std::string> frame_names;
  /// A series of files has a name for each of them, however many frames each holds.
  std::vector<std::string> step_names;
  /// There is always one at least, and their number divides `frames`.
  std::vector<Channel> channels = std::vector<Channel>(1);
  /// The frame number moves this far from one channel to the next. Frames are numbered in the order of the
  /// file's axes, so this is 1 where channels count fastest, and the number of time steps where time does.
  int channel_stride = 1;
  /// The file says that the frames of a channel are steps in time. Otherwise they may be anything.
  bool is_time_series = false;
  /// The source can read these levels of a pyramid too, each coarser than the one before.
  std::vector<Resolution> coarser_resolutions;
  /// These are the sizes of all levels in the file, if it has a pyramid. This volume is the one that was
  /// chosen.
  std::vector<glm::ivec3> stored_resolutions;
  int chosen_resolution = 0;
  /// It is too large to be held, so a picture reads what its views need, from the levels that they need.
  bool follows_view = false;
  /// It was cut out of a large volume, so its values and its labels are not all that there are.
  bool is_part_of_large = false;

  ScalarType type = ScalarType::f32;
  /// A voxel's value is stored * slope + intercept. The slope is finite and not zero.
  double slope = 1;
  double intercept = 0;
  Quantity quantity = Quantity::unknown;
  /// The values were worked out in this way from those of the file.
  std::optional<Derivation> derivation;
  /// A t statistic has this many degrees of freedom. It is zero when that is unknown.
  double degrees_of_freedom = 0;

  /// Takes (i, j, k, 1) to a voxel's centre, once `stretch` has been applied. It is finite and invertible.
  glm::dmat4 index_to_world{1};
  /// It is null unless the voxels lie at uneven distances. The grid's axes are then the world's.
  std::shared_ptr<const GridStretch> stretch;
  bool has_geometry = false;
  /// World axes point to the patient's left, posterior and superior.
  bool is_lps = false;
  /// The file's own coordinates are RAS, so its users expect positions in that system.
  bool is_stored_as_ras = false;
  /// World coordinates are in this unit, such as "mm". It is empty when unknown.
  std::string units;
  /// The grid is one whole cell of a crystal: voxel `dims[axis]` along each axis would be voxel 0 again.
  bool is_periodic = false;
  /// The file marks voxels as having no data, and they are NaN. A surface then ends where they begin.
  bool has_mask = false;
  std::vector<Atom> atoms;
  /// Only an atomic model has one. Its grid is then empty, and just spans the atoms.
  std::shared_ptr<const Structure> structure;
  std::optional<CrystalGrid> crystal;
  /// For a part of a crystal, this has the whole cell's spread of each frame, from which levels in sigmas
  /// count.
  std::vector<Spread> cell_spreads;
  /// A supercell repeats its cell this often.
  glm::ivec3 repeats{1};
  Movement movement;

  /// These are the segments that a label map's own file lists.
  LabelLooks segments;
  /// The frames are layers of one label map, whose segments may overlap.
  bool has_label_layers = false;
  /// This comes from a table of names that lies beside the file.
  LabelLooks label_table;
  /// No output may replace these.
  std::vector<std::string> label_table_files;

  /// The volume's maker chose these. With none, Volume::suggested_surfaces looks at the values.
  std::vector<SuggestedSurface> preset_surfaces;
  /// It is above 1 where the corners are known to be empty.
  double suggested_zoom = 1;
  SuggestedView suggested_view;
  /// These tell of flaws in the file that still left one way to read it.
  std::vector<std::string> warnings;

  static constexpr std::string_view sample_format = "built-in sample";

  /// Errors and warnings call it this. An array has no source, and goes by its name.
  const std::string& input_name() const { return source.empty() ? name : source; }
  bool is_sample() const { return format == sample_format; }
  /// A store's metadata may claim far more voxels and frames than it has chunks for.
  bool is_store() const { return format.ends_with("Zarr"); }
  /// In such a format, channels are likely to be dyes.
  bool is_microscopy() const { return format.find("TIFF") != std::string::npos || format == "OME-Zarr"; }
  size_t voxels_per_frame() const {
    return static_cast<size_t>(dims.x) * static_cast<size_t>(dims.y) * static_cast<size_t>(dims.z);
  }
  size_t bytes_per_frame() const { return voxels_per_frame() * kernels::size_of(type); }
  /// Returns `dims` in the kernels' type.
  kernels::Int3 grid() const { return {dims.x, dims.y, dims.z}; }

  int channel_count() const { return static_cast<int>(channels.size()); }
  int time_steps() const { return frames / channel_count(); }
  /// Returns the flat number of one channel of one time step.
  int frame_at(int time, int channel) const {
    return (time / channel_stride * channel_count() + channel) * channel_stride + time % channel_stride;
  }
  /// This is the inverse of `frame_at`.
  FrameId frame_id(int frame, int resolution = 0) const {
    const int run = frame / channel_stride;
    return {.number = frame,
            .time = run / channel_count() * channel_stride + frame % channel_stride,
            .channel = run % channel_count(),
            .resolution = resolution};
  }

  Resolution resolution(int level) const {
    return level == 0 ? Resolution{dims} : coarser_resolutions.at(level - 1);
  }
};

}  // namespace isolens
