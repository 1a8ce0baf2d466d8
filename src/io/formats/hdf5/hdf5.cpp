#include "io/formats/hdf5/hdf5.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/hdf5/emd.h"
#include "io/formats/hdf5/file.h"
#include "io/formats/hdf5/layouts.h"
#include "io/formats/hdf5/minc.h"
#include "io/formats/hdf5/netcdf.h"
#include "io/formats/hdf5/on_demand.h"
#include "io/formats/hdf5/vtkhdf.h"
#include "io/formats/vtk/mask.h"
#include "io/open/arrays/components.h"

namespace isolens {
namespace {

struct Candidate {
  const Hdf5Entry* entry;
  StoredArray array;
  size_t count;
};

/// As in NumPy, a batch or a channel of one is no axis of the volume.
StoredArray describe_array(const Hdf5Entry& entry) {
  StoredArray array{.element = entry.element, .sizes = entry.sizes()};
  if (entry.sign == Hdf5Dataset::Sign::unsigned_bits && array.element.kind != ElementType::Kind::real)
    array.element.kind = ElementType::Kind::unsigned_integer;
  if (array.sizes.size() > 3) std::erase(array.sizes, 1);
  return array;
}

std::vector<Candidate> find_volumes(const Hdf5File& file) {
  std::vector<Candidate> volumes;
  std::string objection;
  size_t count = 0;
  for (const Hdf5Entry& entry : file.datasets()) {
    // MINC's other datasets are scales and thumbnails.
    if (entry.path.starts_with("/minc-2.0/") && entry.path != minc_image_path) continue;
    ++count;
    const StoredArray array = describe_array(entry);
    try {
      volumes.push_back({&entry, array, checked_size(array) / array.element.size});
    } catch (const BadData& error) {
      if (objection.empty() || entry.rank > 1)
        objection = fmt::format("dataset {}: {}", in_quotes(entry.path), error.what());
    }
  }
  if (count == 0) throw BadData("it has no dataset of plain numbers");
  if (volumes.empty() && count == 1) throw BadData(objection);
  if (volumes.empty()) refuse("none of its {} datasets is a volume; {}", count, objection);
  return volumes;
}

/// The usual one is the largest that is not a mask.
Candidate choose_volume(const Hdf5File& file, ReadRequest& request, std::vector<std::string>& warnings) {
  const std::vector<Candidate> volumes = find_volumes(file);
  Alternatives alternatives;
  for (const Candidate& candidate : volumes) {
    const std::vector<uint64_t> shape(candidate.array.sizes.rbegin(), candidate.array.sizes.rend());
    alternatives.push_back({candidate.entry->path,
                            fmt::format("{} {}", shape_text(shape), element_name(candidate.array.element))});
  }
  const auto holds_data = [](const Candidate& candidate) { return !is_vtk_mask(candidate.entry->name()); };
  const auto largest = std::ranges::max_element(
      volumes, {}, [&](const Candidate& other) { return std::pair(holds_data(other), other.count); });
  const auto usual = static_cast<size_t>(largest - volumes.begin());
  return volumes[std::ranges::count_if(volumes, holds_data) > 1
                     ? request.choose_or_warn("array", alternatives, usual, "volumes", warnings)
                     : request.choose("array", alternatives, usual)];
}

/// Returns one for each axis of the candidate's array.
std::vector<Hdf5Dimension> dimensions_of(const Hdf5File& file, const Hdf5Entry& entry) {
  std::optional<std::vector<Hdf5Dimension>> all = read_emd_dimensions(file, entry);
  if (!all) all = file.dimensions(entry);
  const std::vector<uint64_t> sizes = entry.sizes();
  std::vector<Hdf5Dimension> kept;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] > 1) kept.push_back(std::move((*all)[axis]));
  }
  return kept;
}

/// Formats that are built on HDF5 are known by where they keep their voxels.
void warn_of_unknown_geometry(std::string_view path, std::vector<std::string>& warnings) {
  if (path.starts_with("/VTKHDF/")) {
    warnings.emplace_back("it is not VTK image data, so its coordinates are voxel indices");
  } else if (path.starts_with("/Data/Image/")) {
    warnings.emplace_back(
        "it is an EMD file from Velox, whose pixel size is not applied; its images are stacked along the "
        "last axis, so give --axes yxz");
  }
}

void read_dataset(const Hdf5File& file, const Candidate& chosen, ReadRequest& request, Volume& volume) {
  const Hdf5Entry& entry = *chosen.entry;
  const bool is_vtk = entry.geometry == Hdf5Dataset::Geometry::vtk;
  const std::vector<Hdf5Dimension> dimensions = dimensions_of(file, entry);
  StoredArray array = chosen.array;
  Components components;
  if (is_vtk && !request.has("axes") && vtkhdf_has_components(entry, array)) {
    array.spatial_axes = {1, 2, 3};
    components = {.count = array.sizes[0], .prefers_magnitude = true};
  } else {
    components = choose_axes(array, false, request, volume.warnings, netcdf_axis_order(dimensions));
  }
  const std::optional<Hdf5Layout> layout =
      is_vtk ? std::nullopt : find_hdf5_layout(file, entry, volume.warnings);
  // Fill values and masks can change the type, and padding the size, so a dataset that has any must be read.
  const bool has_fill = !std::isnan(entry.fill) || !std::isnan(entry.missing);
  const bool needs_values = has_fill || (layout && !layout->used_sizes.empty());
  const bool has_masks = is_vtk && std::ranges::any_of(file.datasets(), is_vtk_mask, &Hdf5Entry::name);
  const bool is_attached =
      !has_fill && !has_masks && attach_large_dataset(file, entry, layout, array, request, volume);
  if (!is_attached && (needs_values || !describe_vtk_only(array, has_masks, request, volume))) {
    auto bytes = file.values(entry, entry.element);
    if (has_masks) mask_vtkhdf(file, entry, array, bytes, volume);
    if (layout) cut_padding(*layout, array, bytes.get());
    adopt_array(array, std::move(bytes), volume, file.progress());
  }
  unpack_netcdf_values(entry, volume);
  if (is_vtk) {
    place_vtkhdf(entry, volume);
  } else if (layout) {
    place_by_layout(*layout, array, volume);
  } else {
    place_by_coordinates(dimensions, array, volume);
    warn_of_unknown_geometry(entry.path, volume.warnings);
  }
  choose_component(volume, components, request);
}

}  // namespace

bool is_hdf5(std::string_view head) { return find_hdf5_superblock(head) != std::string_view::npos; }

Volume read_hdf5(Source& source, ReadRequest& request) {
  const Hdf5File file(source);
  Volume volume;
  const Candidate chosen = choose_volume(file, request, volume.warnings);
  if (chosen.entry->path == minc_image_path) {
    read_minc(file, *chosen.entry, request, volume);
  } else {
    read_dataset(file, chosen, request, volume);
  }
  return volume;
}

}  // namespace isolens
