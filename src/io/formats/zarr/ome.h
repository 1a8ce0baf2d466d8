// Reads what OME-Zarr's attributes say of an image. Failures throw BadData.
#pragma once

#include <string>
#include <vector>

#include "io/formats/zarr/node.h"
#include "volume/volume_info.h"

namespace isolens::zarr {

struct PyramidLevel {
  std::string key;
  /// A voxel's centre is its index times the scale, plus the translation. Both are empty if the level says
  /// nothing.
  std::vector<double> scale, translation;
};

struct OmeImage {
  /// It has a letter of "tczyx" for each axis of the arrays, and is empty if the image does not name them.
  std::string axes;
  std::vector<std::string> units;
  /// The finest comes first.
  std::vector<PyramidLevel> levels;
  std::vector<Channel> channels;
  bool holds_labels = false;
  LabelLooks labels;
  /// OME-Zarr cannot turn or mirror a grid. So `isolens convert` notes where the finest one lay, in a key of
  /// its own.
  std::optional<glm::dmat4> index_to_world;
  bool is_lps = false;
};

/// Returns the groups that a group's own attributes name: its labels, wells, fields or series.
std::vector<std::string> named_children(const Node& group);

bool is_ome_image(const Node& node);
OmeImage read_ome_image(const Node& group);

}  // namespace isolens::zarr
