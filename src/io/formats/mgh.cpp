#include "io/formats/mgh.h"

#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/open/arrays/open_array.h"
#include "io/sources/file_array.h"

namespace isolens {
namespace {

constexpr size_t mgh_header_size = 284;
/// FreeSurfer has defined no type of voxel with a higher code.
constexpr int last_type = 11;

/// These are the fields' offsets in bytes.
namespace mgh_field {
constexpr size_t version = 0;
/// The width, height and depth come first, and then the number of frames.
constexpr size_t sizes = 4;
constexpr size_t type = 20;
constexpr size_t has_geometry = 28;
constexpr size_t spacing = 30;
constexpr size_t directions = 42;
constexpr size_t centre = 78;
}  // namespace mgh_field

struct MghHeader {
  std::string_view bytes;

  template <class Number>
  Number at(size_t offset) const {
    return load_number<Number>(bytes.substr(offset), std::endian::big);
  }
  int size(size_t axis) const { return at<int32_t>(mgh_field::sizes + 4 * axis); }
  glm::dvec3 vector(size_t offset) const {
    return {at<float>(offset), at<float>(offset + 4), at<float>(offset + 8)};
  }

  /// The version is 1. Newer files use its two middle bytes to say what the values mean.
  bool has_known_version() const { return (at<uint32_t>(mgh_field::version) & 0xff0000ff) == 1; }
  bool states_labels() const { return at<uint32_t>(mgh_field::version) >> 8 == 1; }
};

ElementType mgh_element(const MghHeader& header) {
  using enum ElementType::Kind;
  const int type = header.at<int32_t>(mgh_field::type);
  if (type == 0) return {unsigned_integer, 1};
  if (type == 1) return {signed_integer, 4};
  if (type == 3) return {real, 4};
  if (type == 4) return {signed_integer, 2};
  if (type == 10) return {unsigned_integer, 2};
  refuse("its type of voxel, {}, is not supported", type);
}

StoredArray describe_mgh_array(const MghHeader& header) {
  StoredArray array{.element = mgh_element(header), .byte_order = std::endian::big};
  for (size_t axis = 0; axis < 4; ++axis) {
    if (header.size(axis) < 1)
      refuse("its size is {}x{}x{}, in {} frame(s)", header.size(0), header.size(1), header.size(2),
             header.size(3));
    array.sizes.push_back(static_cast<uint64_t>(header.size(axis)));
  }
  return array;
}

/// The scan's settings and tags follow the voxels, which is why `open_array` does not suit.
void open_voxels(const StoredArray& array, Source& source, ReadRequest& request, Volume& volume) {
  const size_t size = checked_size(array);
  source.require(size, "the voxels");
  if (source.is_plain_file() && should_stay_in_file(array, request))
    return attach_file_array(array, {{request.stamp(source.path()), source.position()}}, volume,
                             source.progress());
  if (describe_only(array, request, volume)) return;
  require_memory(size);
  auto voxels = os::allocate_large(size);
  source.read_into({voxels.get(), size}, "the voxels", ProgressSpan());
  // The tags of a warp hold a further value for each voxel.
  source.skip_up_to(size);
  source.finish();
  adopt_array(array, std::move(voxels), volume, source.progress());
}

void place_mgh(const MghHeader& header, Volume& volume) {
  // FreeSurfer takes a volume with no geometry to be coronal, with its axes to the left, down and forward.
  glm::dmat4 to_ras(glm::dmat3(-1, 0, 0, 0, 0, -1, 0, 1, 0));
  glm::dvec3 centre(0);
  if (header.at<int16_t>(mgh_field::has_geometry) > 0) {
    for (int axis = 0; axis < 3; ++axis)
      to_ras[axis] = {header.vector(mgh_field::directions + 3 * sizeof(float) * axis), 0};
    to_ras *= grid_placement(header.vector(mgh_field::spacing), volume.warnings);
    centre = header.vector(mgh_field::centre);
  } else {
    volume.warnings.emplace_back(
        "its header has no geometry, so it is taken to be coronal, with voxels of 1 mm, as in FreeSurfer");
  }
  // The centre is at half the size, which is half a voxel beyond the middle of the grid.
  to_ras[3] = glm::dvec4(centre, 1) - to_ras * glm::dvec4(glm::dvec3(volume.dims) / 2.0, 0);
  place_volume(volume, scaled_world(to_ras, {-1, -1, 1}));
  volume.is_lps = volume.is_stored_as_ras = true;
  volume.is_time_series = true;
  volume.units = "mm";
}

}  // namespace

bool is_mgh(std::string_view head) {
  // There is no signature, so every field that has few valid values must have one of them.
  if (head.size() < mgh_field::spacing) return false;
  const MghHeader header{head};
  for (size_t axis = 0; axis < 4; ++axis) {
    if (header.size(axis) < 1 || std::cmp_greater(header.size(axis), max_volume_side)) return false;
  }
  const int flag = header.at<int16_t>(mgh_field::has_geometry);
  return header.has_known_version() && header.at<uint32_t>(mgh_field::type) <= last_type && flag >= -1 &&
         flag <= 1;
}

Volume read_mgh(Source& source, ReadRequest& request) {
  const std::string bytes = source.read_text(mgh_header_size, "an MGH header");
  const MghHeader header{bytes};
  if (!header.has_known_version())
    throw BadData("despite its name it is not an MGH file: it does not start with version 1");
  Volume volume;
  open_voxels(describe_mgh_array(header), source, request, volume);
  place_mgh(header, volume);
  if (header.states_labels()) volume.quantity = Quantity::labels;
  return volume;
}

}  // namespace isolens
