// Reads the metadata of one group or array, of either version of Zarr. Failures throw BadData.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "io/formats/zarr/store.h"
#include "io/scene/json_node.h"

namespace isolens::zarr {

struct Node {
  std::string key;
  /// This is the key of `description`.
  std::string file;
  int version = 2;
  bool is_array = false;
  JsonNode::Json description;
  /// OME-Zarr 0.5 has its keys beneath "ome", and these are lifted to the top.
  JsonNode::Json attributes;
};

/// Returns nothing if the key names neither a group nor an array.
std::optional<Node> read_node(const Store& store, const std::string& key, const Progress& progress);

}  // namespace isolens::zarr
