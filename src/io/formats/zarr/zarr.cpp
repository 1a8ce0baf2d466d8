#include "io/formats/zarr/zarr.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <ranges>
#include <utility>

#include "base/url.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/formats/zarr/array_source.h"
#include "io/formats/zarr/ome.h"
#include "io/formats/zarr/xarray.h"
#include "io/open/arrays/components.h"
#include "io/open/first_views.h"
#include "io/sources/region_array.h"

namespace isolens {
namespace zarr {
namespace {

bool is_metadata_name(std::string_view name) { return is_one_of(name, "zarr.json .zarray .zgroup .zattrs"); }

/// Lists the images and the arrays of three or more axes. A plate has its images three groups down.
void find_contents(const Store& store, Node node, int depth, const Progress& progress,
                   std::vector<Node>& found) {
  constexpr int deepest = 5;
  // Each costs a server a few requests.
  const size_t most_listed = store.is_remote() ? 32 : 10'000;
  progress.check();
  const std::string key = node.key;
  const bool is_image = is_ome_image(node);
  if (node.is_array) {
    if (depth == 0 || node.description.value("shape", JsonNode::Json()).size() >= 3)
      found.push_back(std::move(node));
    return;
  }
  const bool is_listed = !is_image && !store.is_remote();
  std::vector<std::string> names = is_listed ? store.children_of(key) : named_children(node);
  // bioformats2raw numbers its images from 0, and need not say how many there are.
  const bool is_numbered = !is_listed && names.empty() && node.attributes.contains("bioformats2raw.layout");
  while (is_numbered && names.size() < most_listed) names.push_back(std::to_string(names.size()));
  if (is_image) found.push_back(std::move(node));
  for (const std::string& name : names) {
    if (depth == deepest || found.size() >= most_listed) return;
    // A name from a folder's listing cannot lead out of it, whatever letters it has.
    const std::string child_key =
        is_listed ? fmt::format("{}{}{}", key, key.empty() ? "" : "/", name) : joined_key(key, name);
    if (std::optional<Node> child = read_node(store, child_key, progress)) {
      find_contents(store, std::move(*child), depth + 1, progress, found);
    } else if (is_numbered) {
      return;
    }
  }
}

Node choose_content(const Store& store, ReadRequest& request, const Progress& progress,
                    std::vector<std::string>& warnings) {
  std::vector<Node> contents;
  std::optional<Node> root = read_node(store, "", progress);
  if (!root)
    refuse("no Zarr store is there: it has no zarr.json, .zarray or .zgroup that may be read{}",
           store.is_remote() ? "; other formats must be downloaded first" : "");
  find_contents(store, std::move(*root), 0, progress, contents);
  if (contents.empty()) throw BadData("it is a Zarr group with no image, and no array of three or more axes");
  if (contents.size() == 1 && contents.front().key.empty()) return std::move(contents.front());
  Alternatives alternatives;
  for (const Node& node : contents)
    alternatives.push_back({node.key.empty() ? "image" : node.key, node.is_array ? "array"
                                                                   : node.attributes.contains("image-label")
                                                                       ? "labels"
                                                                       : "image"});
  const bool is_one_image = contents.front().key.empty();
  return std::move(contents[is_one_image ? request.choose("array", std::move(alternatives))
                                         : request.choose_or_warn("array", std::move(alternatives), 0,
                                                                  "arrays", warnings)]);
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

std::vector<Level> levels_of(const Store& store, const OmeImage& image, const Progress& progress) {
  constexpr size_t most_levels = 32;
  if (image.levels.size() > most_levels) refuse("its pyramid is past the limit of {} levels", most_levels);
  std::vector<Level> levels;
  for (const PyramidLevel& placement : image.levels) {
    const std::optional<Node> array = read_node(store, placement.key, progress);
    if (!array || !array->is_array)
      refuse("the array {} of its pyramid is missing", in_quotes(placement.key));
    Level level{array->file, layout_of(*array), placement};
    const Extent& shape = level.layout.shape;
    const size_t rank = !image.axes.empty() ? image.axes.size()
                        : levels.empty()    ? shape.size()
                                            : levels.front().layout.shape.size();
    if (shape.size() != rank)
      refuse("the array {} has {} axes, but its image has {}", in_quotes(placement.key), shape.size(), rank);
    for (size_t axis = 0; axis < rank; ++axis) {
      if (shape[axis] != 1) level.kept.push_back(axis);
    }
    // A level that has shrunk to a single slice has no surface, and nor has any after it.
    if (!levels.empty() && level.kept != levels.front().kept) break;
    if (!levels.empty() && level.layout.element != levels.front().layout.element)
      throw BadData("the levels of its pyramid differ in their types");
    levels.push_back(std::move(level));
  }
  return levels;
}

/// Returns the order of the kept axes as --axes spells it, or nothing if the store does not say.
std::string named_order(const OmeImage& image, bool is_ome, const Level& level) {
  std::string all = image.axes;
  // Before version 0.3, OME-Zarr always had these five.
  if (all.empty() && is_ome && level.layout.shape.size() == 5) all = "tczyx";
  for (size_t axis = all.size(); axis < level.layout.axis_names.size(); ++axis)
    all += letter_of_axis(level.layout.axis_names[axis]);
  std::string order;
  for (const size_t axis : level.kept) order += axis < all.size() ? all[axis] : '?';
  const auto has_once = [&](char letter) { return std::ranges::count(order, letter) == 1; };
  // The third axis of space has many names, but one after x and y is more likely of components.
  if (!has_once('z') && has_once('?') && order.back() != '?') std::ranges::replace(order, '?', 'z');
  // A series of 2D fields is stacked along z. Its x and y must still be those that are named so.
  if (!is_ome && order.size() == 3 && order != "tyx") std::ranges::replace(order, 't', 'z');
  if (std::ranges::all_of(std::string_view("xyz"), has_once)) {
    std::ranges::replace(order, '?', 't');
    return order;
  }
  if (is_ome && !all.empty())
    refuse("it is a 2D image ({} along {}), and a surface needs a 3D volume", shape_text(level.layout.shape),
           all);
  return {};
}

/// `axis` is 0 for x, 1 for y and 2 for z. The name is empty if the image gives none.
std::string unit_name_along(int axis, const Level& level, const StoredArray& array, const OmeImage& image) {
  return image.units.empty() ? "" : image.units[level.own_axis(array.spatial_axes[axis])];
}

/// Returns where a level lies in the world, or nothing if the store does not say.
std::optional<glm::dmat4> placement_of(const Level& level, const StoredArray& array, const OmeImage& image,
                                       std::vector<std::string>& warnings) {
  if (level.placement.scale.empty()) return std::nullopt;
  glm::dvec3 scale(1);
  glm::dvec3 origin(0);
  const std::string unit_name_of_x = unit_name_along(0, level, array, image);
  const std::optional<LengthUnit> unit_of_x = find_length_unit(unit_name_of_x);
  for (int axis = 0; axis < 3; ++axis) {
    const size_t own = level.own_axis(array.spatial_axes[axis]);
    const std::string unit_name = unit_name_along(axis, level, array, image);
    const std::optional<LengthUnit> unit = find_length_unit(unit_name);
    const double to_unit_of_x = unit && unit_of_x ? unit->millimetres / unit_of_x->millimetres : 1;
    if (unit_name != unit_name_of_x && (!unit || !unit_of_x))
      warnings.push_back(
          fmt::format("the units of x and {} cannot be compared, and are taken to be the same", "xyz"[axis]));
    scale[axis] = level.placement.scale[own] * to_unit_of_x;
    origin[axis] = level.placement.translation[own] * to_unit_of_x;
  }
  return glm::translate(glm::dmat4(1), origin) * grid_placement(scale, warnings);
}

bool has_spacing_of(const glm::dmat4& one, const glm::dmat4& other) {
  constexpr double tolerance = 1e-6;
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return std::abs(glm::length(one[axis]) / glm::length(other[axis]) - 1) < tolerance;
  });
}

void place_levels(std::span<const Level> levels, const StoredArray& finest, const OmeImage& image,
                  Volume& volume) {
  const std::optional<glm::dmat4> placement = placement_of(levels.front(), finest, image, volume.warnings);
  // Writers must give a scale, and give 1 where they know none.
  if (placement && (placement != glm::dmat4(1) || !volume.units.empty())) place_volume(volume, *placement);
  if (image.index_to_world && (!placement || has_spacing_of(*image.index_to_world, *placement))) {
    place_volume(volume, *image.index_to_world);
  } else if (image.index_to_world) {
    volume.warnings.emplace_back(
        "its scale was changed after isolens wrote it, so its turn and mirroring are dropped");
  }
  volume.is_lps = image.is_lps;
  for (const Level& level : levels.subspan(1)) {
    StoredArray array = finest;
    array.sizes = level.stored().sizes;
    VolumeInfo grid;
    set_grid(array, grid);
    if (grid.frames != volume.frames)
      throw BadData("the levels of its pyramid differ in their times or channels");
    if (glm::any(glm::greaterThan(
            grid.dims, volume.resolution(static_cast<int>(volume.coarser_resolutions.size())).dims)))
      throw BadData("the levels of its pyramid do not go from the finest to the coarsest");
    std::vector<std::string> unused;
    const std::optional<glm::dmat4> own = placement_of(level, finest, image, unused);
    // Before version 0.4 a level had no scale, though it covers the same region as the finest.
    volume.coarser_resolutions.push_back({grid.dims, placement && own
                                                         ? glm::inverse(*placement) * *own
                                                         : evenly_coarser(grid.dims, volume.dims)});
  }
}

void describe_image(const OmeImage& image, const Level& level, const StoredArray& array, Volume& volume) {
  const std::string unit = unit_name_along(0, level, array, image);
  volume.units = find_length_unit(unit) ? std::string(find_length_unit(unit)->symbol) : printable(unit);
  if (!image.is_lps) volume.suggested_view = image_stack_view;
  if (image.holds_labels) volume.quantity = Quantity::labels;
  volume.label_table = image.labels;
}

}  // namespace
}  // namespace zarr

std::optional<std::filesystem::path> find_zarr_store(const std::filesystem::path& input) {
  const bool is_metadata = zarr::is_metadata_name(input.filename().string());
  const std::filesystem::path folder = !is_metadata              ? input
                                       : input.has_parent_path() ? input.parent_path()
                                                                 : ".";
  const auto holds = [&](const char* name) {
    std::error_code ignored;
    return std::filesystem::exists(folder / name, ignored);
  };
  return holds("zarr.json") || holds(".zarray") || holds(".zgroup") ? std::optional(folder) : std::nullopt;
}

std::string zarr_store_url(std::string url) {
  const std::string path = url.substr(0, url.find_first_of("?#"));
  const std::string name = path.substr(path.rfind('/') + 1);
  if (zarr::is_metadata_name(name)) url.erase(path.size() - name.size(), name.size());
  return url;
}

Volume read_zarr(const std::string& location, ReadRequest& request, const Progress& progress) {
  using namespace zarr;
  const std::shared_ptr<const Store> store = is_url(location) ? http_store(location) : folder_store(location);
  Volume volume;
  const Node content = choose_content(*store, request, progress, volume.warnings);
  const bool is_ome = !content.is_array;
  const OmeImage image = is_ome ? read_ome_image(content) : OmeImage{.levels = {{content.key}}};
  const std::vector<Level> levels = levels_of(*store, image, progress);

  StoredArray finest = levels.front().stored();
  if (finest.sizes.size() < 3) reject_flat_array(finest.sizes);
  const std::string order = named_order(image, is_ome, levels.front());
  Components components = choose_axes(finest, false, request, volume.warnings, order);
  components.channels = image.channels;
  set_grid(finest, volume);
  std::vector<size_t> axes;
  for (const size_t stored : axis_order(finest)) axes.push_back(levels.front().own_axis(stored));
  std::vector<PyramidArray> arrays;
  arrays.reserve(levels.size());
  for (const Level& level : levels)
    arrays.push_back({level.layout, store->stamp(level.metadata_file, request)});
  store->stamp(content.file, request);
  volume.format = is_ome ? "OME-Zarr" : "Zarr";
  if (is_ome) describe_image(image, levels.front(), finest, volume);
  place_levels(levels, finest, image, volume);
  attach_arrays(store, arrays, std::move(axes), volume, progress);
  if (!is_ome) {
    unpack_values(content, finest.element, volume);
    warn_of_coordinates(*store, levels.front().layout, progress, volume.warnings);
  }
  volume.is_time_series = order.find('t') != std::string::npos && !request.has("axes");
  if (image.channels.size() == 1 && components.count < 2) volume.channels = image.channels;
  choose_component(volume, components, request);
  return volume;
}

}  // namespace isolens
