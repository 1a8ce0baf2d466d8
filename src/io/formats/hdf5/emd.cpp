#include "io/formats/hdf5/emd.h"

#include <fmt/format.h>

#include "io/decode/text.h"

namespace isolens {
namespace {

/// EMD writes a unit in brackets, with an underscore after its prefix, as in "[n_m]".
std::string plain_unit(std::string unit) {
  std::erase_if(unit,
                [](char letter) { return letter == '[' || letter == ']' || letter == '_' || letter == ' '; });
  if (unit == "A") return "angstrom";
  // Writers put these where they were given no unit.
  const std::string lowered = lower_case(unit);
  const bool is_none =
      lowered.starts_with("unit") || is_one_of(lowered, "pixel pixels px unknown none <undefined>");
  return is_none ? "" : unit;
}

Hdf5Dimension read_dimension(const Hdf5File& file, const std::string& path, uint64_t length) {
  Hdf5Dimension dimension{.name = file.attribute(path, "name").text,
                          .units = plain_unit(file.attribute(path, "units").text)};
  const Hdf5Entry* const scale = file.find(path);
  if (scale == nullptr) return dimension;
  const std::vector<double> stored = file.numbers(*scale);
  if (stored.size() == length) {
    dimension.coordinates = stored;
  } else if (stored.size() == 2) {
    // Evenly spaced coordinates may be cut to their first two.
    for (uint64_t i = 0; i < length; ++i)
      dimension.coordinates.push_back(stored[0] + (stored[1] - stored[0]) * static_cast<double>(i));
  }
  return dimension;
}

}  // namespace

std::optional<std::vector<Hdf5Dimension>> read_emd_dimensions(const Hdf5File& file, const Hdf5Entry& entry) {
  std::string group = hdf5_parent(entry.path);
  // tomviz keeps further arrays on the same grid in a group of their own.
  const bool is_further = group.ends_with("/tomviz_scalars");
  if (is_further) group = hdf5_parent(group);
  const auto path_of = [&](uint64_t number) {
    return fmt::format("{}/dim{}", group == "/" ? "" : group, number);
  };
  if (file.find(path_of(1)) == nullptr) return std::nullopt;
  const Hdf5Attribute type = file.attribute(group, "emd_group_type");
  if (type.text.empty() && type.numbers.empty() && entry.name() != "data" && !is_further) return std::nullopt;

  // Version 1 counts the axes from 0. A stack of arrays has their names last, though its axis comes first.
  const bool counts_from_zero = file.find(path_of(0)) != nullptr;
  const bool is_stack =
      counts_from_zero && file.attribute(path_of(entry.rank - 1), "name").text == "_labels_";
  std::vector<Hdf5Dimension> dimensions;
  for (uint64_t axis = entry.rank; axis-- > 0;) {
    const uint64_t number = is_stack ? (axis + entry.rank - 1) % entry.rank : axis;
    dimensions.push_back(
        read_dimension(file, path_of(counts_from_zero ? number : number + 1), entry.shape[axis]));
  }
  return dimensions;
}

}  // namespace isolens
