#include "io/formats/hdf5/helper/dimensions.h"

#include <array>
#include <cmath>
#include <optional>

#include "io/formats/hdf5/helper/library.h"

namespace isolens {
namespace {

constexpr const char* list_name = "DIMENSION_LIST";

/// Finds the first scale of each axis. Only the older kind of reference is followed, which cannot lead to
/// another file.
std::vector<std::optional<hobj_ref_t>> find_scales(hid_t dataset, size_t rank) {
  std::vector<std::optional<hobj_ref_t>> scales(rank);
  if (!has_dimension_scales(dataset)) return scales;
  const Handle attribute(H5Aopen(dataset, list_name, H5P_DEFAULT));
  const Handle stored(H5Aget_type(*attribute));
  const Handle space(H5Aget_space(*attribute));
  if (H5Tget_class(*stored) != H5T_VLEN || H5Tequal(*Handle(H5Tget_super(*stored)), H5T_STD_REF_OBJ) <= 0 ||
      H5Sget_simple_extent_npoints(*space) != static_cast<hssize_t>(rank)) {
    return scales;
  }
  const Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
  std::vector<hvl_t> lists(rank);
  checked(H5Aread(*attribute, *type, lists.data()));
  for (size_t axis = 0; axis < rank; ++axis) {
    if (lists[axis].len > 0) scales[axis] = *static_cast<const hobj_ref_t*>(lists[axis].p);
  }
  H5Treclaim(*type, *space, H5P_DEFAULT, lists.data());
  return scales;
}

/// Every coordinate is NaN unless the scale holds `length` numbers, in this file.
std::vector<double> read_coordinates(hid_t scale, uint64_t length) {
  std::vector<double> values(length, NAN);
  const Handle creation(H5Dget_create_plist(scale));
  if (H5Pget_layout(*creation) == H5D_VIRTUAL || H5Pget_external_count(*creation) > 0 ||
      H5Sget_simple_extent_npoints(*Handle(H5Dget_space(scale))) != static_cast<hssize_t>(length) ||
      H5Dread(scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0) {
    values.assign(length, NAN);
  }
  double slope = 1;
  double intercept = 0;
  read_attribute(scale, "scale_factor", {&slope, 1});
  read_attribute(scale, "add_offset", {&intercept, 1});
  for (double& value : values) value = value * slope + intercept;
  return values;
}

Hdf5Dimension describe_scale(hid_t scale, uint64_t length) {
  std::array<char, Hdf5Connection::max_name_size> letters{};
  H5Iget_name(scale, letters.data(), letters.size());
  const std::string path = letters.data();
  Hdf5Dimension dimension{.name = path.substr(path.rfind('/') + 1),
                          .axis = text_attribute(scale, "axis"),
                          .units = text_attribute(scale, "units"),
                          .positive = text_attribute(scale, "positive")};
  // NetCDF stores a dimension that has no variable as a scale that was never written, and says so in its
  // name.
  if (!text_attribute(scale, "NAME").starts_with("This is a netCDF dimension"))
    dimension.coordinates = read_coordinates(scale, length);
  return dimension;
}

}  // namespace

bool has_dimension_scales(hid_t dataset) { return H5Aexists(dataset, list_name) > 0; }

std::vector<Hdf5Dimension> read_dimensions(hid_t dataset, const Hdf5Dataset& described) {
  const auto scales = find_scales(dataset, described.rank);
  std::vector<Hdf5Dimension> dimensions(scales.size());
  for (size_t axis = 0; axis < scales.size(); ++axis) {
    if (!scales[axis]) continue;
    // A dataset that was copied from another file keeps references that lead nowhere.
    const hid_t found = H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, &*scales[axis]);
    if (found < 0) continue;
    const Handle scale(found);
    if (H5Iget_type(*scale) == H5I_DATASET && text_attribute(*scale, "CLASS") == "DIMENSION_SCALE")
      dimensions[axis] = describe_scale(*scale, described.shape[axis]);
  }
  return dimensions;
}

}  // namespace isolens
