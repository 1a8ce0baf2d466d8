#include "io/formats/zarr/zarr.h"

#include <algorithm>
#include <ranges>
#include <glm/gtc/matrix_transform.hpp>

#include "base/lower_case.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/formats/zarr/array_source.h"
#include "io/formats/zarr/ome.h"
#include "io/open/components.h"
#include "io/open/first_views.h"

namespace isolens {
namespace zarr {
namespace {

/// Lists the images and the arrays of three or more axes. A plate has its images three groups down.
void find_contents(const Store& store, Node node, int depth, const Progress& progress, std::vector<Node>& found) {
  constexpr int deepest = 5;
  constexpr size_t most_listed = 10'000;
  progress.check();
  const std::string key = node.key;
  const bool is_image = is_ome_image(node);
  if (node.is_array) {
    if (depth == 0 || node.description.value("shape", JsonNode::Json()).size() >= 3) found.push_back(std::move(node));
    return;
  }
  if (is_image) found.push_back(std::move(node));
  for (const std::string& name : is_image ? std::vector<std::string>{"labels"} : store.children_of(key)) {
    if (depth == deepest || found.size() >= most_listed) return;
    if (std::optional<Node> child = read_node(store, joined_key(key, name))) find_contents(store, std::move(*child), depth + 1, progress, found);
  }
}

Node choose_content(const Store& store, ReadRequest& request, const Progress& progress, std::vector<std::string>& warnings) {
  std::vector<Node> contents;
  if (std::optional<Node> root = read_node(store, "")) find_contents(store, std::move(*root), 0, progress, contents);
  if (contents.empty()) throw BadData("it is a Zarr group with no image, and no array of three or more axes");
  if (contents.size() == 1 && contents.front().key.empty()) return std::move(contents.front());
  Alternatives alternatives;
  for (const Node& node : contents)
    alternatives.push_back({node.key.empty() ? "image" : node.key, node.is_array ? "array" : node.attributes.contains("image-label") ? "labels" : "image"});
  const bool is_one_image = contents.front().key.empty();
  return std::move(contents[is_one_image ? request.choose("array", std::move(alternatives)) : request.choose_or_warn("array", std::move(alternatives), 0, "arrays", warnings)]);
}

/// One level of an image, with the axes that are longer than 1.
struct Level {
  std::string metadata_file;
  ArrayLayout layout;
  PyramidLevel placement;
  /// These are the places of those axes in the array, slowest first.
  std::vector<size_t> kept;

  /// It has the same axes in the other order, as a volume counts them.
  StoredArray stored() const {
    StoredArray array{.element = layout.element};
    for (const size_t axis : kept | std::views::reverse) array.sizes.push_back(layout.shape[axis]);
    return array;
  }
  size_t own_axis(size_t stored_axis) const { return kept[kept.size() - 1 - stored_axis]; }
};

std::vector<Level> levels_of(const Store& store, const OmeImage& image) {
  std::vector<Level> levels;
  for (const PyramidLevel& placement : image.levels) {
    const std::optional<Node> array = read_node(store, placement.key);
    if (!array || !array->is_array) refuse("the array {} of its pyramid is missing", in_quotes(placement.key));
    Level level{array->file, layout_of(*array), placement};
    const Extent& shape = level.layout.shape;
    const size_t rank = !image.axes.empty() ? image.axes.size() : levels.empty() ? shape.size() : levels.front().layout.shape.size();
    if (shape.size() != rank) refuse("the array {} has {} axes, but its image has {}", in_quotes(placement.key), shape.size(), rank);
    for (size_t axis = 0; axis < rank; ++axis) {
      if (shape[axis] != 1) level.kept.push_back(axis);
    }
    // A level that has shrunk to a single slice has no surface, and nor has any after it.
    if (!levels.empty() && level.kept != levels.front().kept) break;
    levels.push_back(std::move(level));
  }
  return levels;
}

/// Returns the order of the kept axes as --axes spells it, or nothing if the store does not say.
std::string named_order(const OmeImage& image, bool is_ome, const Level& level) {
  std::string all = image.axes;
  // Before version 0.3, OME-Zarr always had these five.
  if (all.empty() && is_ome && level.layout.shape.size() == 5) all = "tczyx";
  for (size_t axis = all.size(); axis < level.layout.axis_names.size(); ++axis) {
    const std::string name = lower_case(level.layout.axis_names[axis]);
    all += is_one_of(name, "x y z t c time channel") ? name.front() : '?';
  }
  std::string order;
  for (const size_t axis : level.kept) order += axis < all.size() ? all[axis] : '?';
  const auto has_once = [&](char letter) { return std::ranges::count(order, letter) == 1; };
  if (std::ranges::all_of(std::string_view("xyz"), has_once)) {
    std::ranges::replace(order, '?', 't');
    return order;
  }
  if (is_ome && !image.axes.empty()) refuse("it is a 2D image ({} along {}), and a surface needs a 3D volume", shape_text(level.layout.shape), image.axes);
  return {};
}

Resolution resolution_of(const Level& level, const StoredArray& array, const OmeImage& image, std::vector<std::string>& warnings) {
  Resolution resolution;
  glm::dvec3 scale(1);
  glm::dvec3 origin(0);
  const auto unit_along = [&](int axis) { return image.units.empty() ? std::nullopt : find_length_unit(image.units[level.own_axis(array.spatial_axes[axis])]); };
  for (int axis = 0; axis < 3; ++axis) {
    const size_t own = level.own_axis(array.spatial_axes[axis]);
    resolution.dims[axis] = static_cast<int>(std::min(level.layout.shape[own], max_volume_side + 1));
    if (level.placement.scale.empty()) continue;
    const double to_unit_of_x = unit_along(axis) && unit_along(0) ? unit_along(axis)->millimetres / unit_along(0)->millimetres : 1;
    scale[axis] = level.placement.scale[own] * to_unit_of_x;
    origin[axis] = level.placement.translation[own] * to_unit_of_x;
  }
  resolution.index_to_world = glm::translate(glm::dmat4(1), origin) * grid_placement(scale, warnings);
  return resolution;
}

size_t choose_level(std::span<const Resolution> resolutions, ReadRequest& request, std::vector<std::string>& warnings) {
  // So many voxels are read and drawn in about a second.
  constexpr size_t comfortable_voxels = size_t{1} << 27;
  Alternatives alternatives;
  size_t comfortable = 0;
  for (size_t level = 0; level < resolutions.size(); ++level) {
    const glm::ivec3& dims = resolutions[level].dims;
    alternatives.push_back({std::to_string(level), fmt::format("{} x {} x {}", dims.x, dims.y, dims.z)});
    if (IndexBox{.dims = dims}.count() > comfortable_voxels) comfortable = std::min(level + 1, resolutions.size() - 1);
  }
  if (request.take("resolution") == "auto") {
    request.resolve("resolution", std::to_string(comfortable));
    if (comfortable > 0) warnings.push_back(fmt::format("this is resolution {} ({}); the finest has {} voxels", comfortable, alternatives[comfortable].description, alternatives[0].description));
  }
  return request.choose("resolution", std::move(alternatives));
}

/// Before version 0.4 a level had no scale, though it covers the same region as the finest.
void scale_unplaced(std::vector<Resolution>& resolutions) {
  for (Resolution& resolution : resolutions)
    resolution.index_to_world = glm::scale(glm::dmat4(1), glm::round(glm::dvec3(resolutions.front().dims) / glm::dvec3(glm::max(resolution.dims, 1))));
}

void describe_image(const OmeImage& image, const Level& level, const StoredArray& array, Volume& volume) {
  const std::string unit = image.units.empty() ? "" : image.units[level.own_axis(array.spatial_axes[0])];
  volume.units = find_length_unit(unit) ? std::string(find_length_unit(unit)->symbol) : printable(unit);
  volume.suggested_view = image_stack_view;
  if (image.holds_labels) volume.quantity = Quantity::labels;
  volume.label_table = image.labels;
  if (image.channels.size() == 1 && volume.channel_count() == 1) volume.channels = image.channels;
}

}  // namespace
}  // namespace zarr

std::optional<std::filesystem::path> find_zarr_store(const std::filesystem::path& input) {
  const bool is_metadata = is_one_of(input.filename().string(), "zarr.json .zarray .zgroup .zattrs");
  const std::filesystem::path folder = !is_metadata ? input : input.has_parent_path() ? input.parent_path() : ".";
  const auto holds = [&](const char* name) {
    std::error_code ignored;
    return std::filesystem::exists(folder / name, ignored);
  };
  return holds("zarr.json") || holds(".zarray") || holds(".zgroup") ? std::optional(folder) : std::nullopt;
}

Volume read_zarr(const std::filesystem::path& folder, ReadRequest& request, const Progress& progress) {
  using namespace zarr;
  const Store store(folder);
  Volume volume;
  const Node content = choose_content(store, request, progress, volume.warnings);
  const bool is_ome = !content.is_array;
  const OmeImage image = is_ome ? read_ome_image(content) : OmeImage{.levels = {{content.key}}};
  const std::vector<Level> levels = levels_of(store, image);

  StoredArray finest = levels.front().stored();
  if (finest.sizes.size() < 3) reject_flat_array(finest.sizes);
  const std::string order = named_order(image, is_ome, levels.front());
  Components components = choose_axes(finest, false, request, volume.warnings, order);
  components.channels = image.channels;
  std::vector<Resolution> resolutions;
  resolutions.reserve(levels.size());
  for (const Level& level : levels) resolutions.push_back(resolution_of(level, finest, image, volume.warnings));
  if (levels.front().placement.scale.empty()) scale_unplaced(resolutions);
  const size_t chosen = choose_level(resolutions, request, volume.warnings);
  const Level& level = levels[chosen];

  StoredArray array = finest;
  array.sizes = level.stored().sizes;
  std::vector<size_t> axes;
  for (const size_t stored : axis_order(array)) {
    if (axes.size() >= 3 && array.sizes[stored] != finest.sizes[stored]) throw BadData("the levels of its pyramid differ in their times or channels");
    axes.push_back(level.own_axis(stored));
  }
  try {
    set_grid(array, volume);
    require_memory(volume.voxels_per_frame() * array.element.size);
  } catch (const BadData& error) {
    refuse("{}{}", error.what(), chosen + 1 < levels.size() ? fmt::format("; --resolution takes a coarser level, up to {}", levels.size() - 1) : "");
  }
  request.note_file(store.path_of(content.file));
  attach_array(store, level.layout, std::move(axes), request.stamp(store.path_of(level.metadata_file)), volume, progress);
  volume.format = is_ome ? "OME-Zarr" : "Zarr";
  if (chosen > 0 || !level.placement.scale.empty()) place_volume(volume, resolutions[chosen].index_to_world);
  
  volume.is_time_series = order.find('t') != std::string::npos && !request.has("axes");
  choose_component(volume, components, request);
  if (is_ome) describe_image(image, level, finest, volume);
  return volume;
}

}  // namespace isolens
