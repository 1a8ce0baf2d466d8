#include "io/formats/mrc.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/open/components.h"
#include "io/open/first_views.h"
#include "io/open/open_array.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

constexpr size_t header_size = 1024;
constexpr int rgb_mode = 16;
constexpr int four_bit_mode = 101;
constexpr int imod_signed_bytes = 1;
constexpr int imod_standard_origin = 4;

/// Offsets in bytes.
namespace field {
constexpr size_t sizes = 0;
constexpr size_t mode = 12;
constexpr size_t starts = 16;
constexpr size_t sampling = 28;
constexpr size_t cell_lengths = 40;
constexpr size_t cell_angles = 52;
constexpr size_t axis_map = 64;
constexpr size_t space_group = 88;
constexpr size_t extended_size = 92;
constexpr size_t skew_flag = 96;
constexpr size_t skew_matrix = 100;
/// MRC2014 put this where CCP4 has its skew matrix.
constexpr size_t version = 108;
constexpr size_t skew_shift = 136;
constexpr size_t imod_stamp = 152;
constexpr size_t imod_flags = 156;
constexpr size_t origin = 196;
constexpr size_t signature = 208;
constexpr size_t machine_stamp = 212;
}  // namespace field

struct Header {
  std::string_view bytes;
  std::endian order;

  int integer(size_t offset) const { return load_number<int32_t>(bytes.substr(offset), order); }
  double real(size_t offset) const { return load_number<float>(bytes.substr(offset), order); }
  glm::ivec3 integers(size_t offset) const {
    return {integer(offset), integer(offset + 4), integer(offset + 8)};
  }
  glm::dvec3 reals(size_t offset) const { return {real(offset), real(offset + 4), real(offset + 8)}; }

  bool is_mrc2014() const { return integer(field::version) >= 20140 && integer(field::version) < 30000; }
  bool is_imod_without(int flag) const {
    constexpr int imod = 1146047817;
    return integer(field::imod_stamp) == imod && (integer(field::imod_flags) & flag) == 0;
  }

  /// Small numbers that are read in the wrong byte order are huge or negative.
  int small_numbers() const {
    const auto is_small = [&](size_t offset) { return integer(offset) >= 0 && integer(offset) < 1 << 16; };
    return static_cast<int>(std::ranges::count_if(
        std::array{field::sizes, field::sizes + 4, field::sizes + 8, field::mode, field::axis_map},
        is_small));
  }
};

bool has_signature(std::string_view head) {
  return head.size() > field::machine_stamp && head.substr(field::signature, 3) == "MAP";
}

/// The machine stamp is often wrong or missing, so it only breaks a tie.
Header in_own_byte_order(std::string_view bytes) {
  const Header little{bytes, std::endian::little};
  const Header big{bytes, std::endian::big};
  if (little.small_numbers() == big.small_numbers())
    return bytes[field::machine_stamp] == 0x11 ? big : little;
  return little.small_numbers() > big.small_numbers() ? little : big;
}

ElementType element_of(const Header& header) {
  using enum ElementType::Kind;
  const int mode = header.integer(field::mode);
  if (mode == 0) return {header.is_imod_without(imod_signed_bytes) ? unsigned_integer : signed_integer, 1};
  if (mode == 1) return {signed_integer, 2};
  if (mode == 2) return {real, 4};
  if (mode == 6) return {unsigned_integer, 2};
  if (mode == 12) return {real, 2};
  if (mode == rgb_mode || mode == four_bit_mode) return {unsigned_integer, 1};
  refuse("its mode, {}{}, is not supported", mode, mode == 3 || mode == 4 ? " (complex)" : "");
}

/// For each of X, Y and Z: 0 if it runs along the columns, 1 the rows, and 2 the sections.
glm::ivec3 stored_axes(const Header& header, std::vector<std::string>& warnings) {
  const glm::ivec3 map = header.integers(field::axis_map);
  if (map == glm::ivec3(0)) {
    warnings.emplace_back(
        "its header has no axis order, so columns, rows and sections are taken as X, Y and Z");
    return {0, 1, 2};
  }
  glm::ivec3 axes(-1);
  for (int stored = 0; stored < 3; ++stored) {
    if (map[stored] >= 1 && map[stored] <= 3) axes[map[stored] - 1] = stored;
  }
  if (std::min({axes.x, axes.y, axes.z}) < 0) {
    refuse("its axis order, ({}, {}, {}), is not a permutation of 1, 2 and 3", map.x, map.y, map.z);
  }
  return axes;
}

/// Its axes are colours, columns, rows, sections and volumes.
StoredArray describe_array(const Header& header, const glm::ivec3& axes) {
  const glm::ivec3 sizes = header.integers(field::sizes);
  if (std::min({sizes.x, sizes.y, sizes.z}) < 1) refuse("its size is {}x{}x{}", sizes.x, sizes.y, sizes.z);
  int sections = sizes.z;
  const int space_group = header.integer(field::space_group);
  if (space_group > 400 && space_group <= 630) {
    sections = header.integers(field::sampling).z;
    if (sections < 1 || sizes.z % sections != 0) {
      refuse("it is a stack of volumes of {} sections, but has {} in all", sections, sizes.z);
    }
  }
  StoredArray array{.element = element_of(header), .byte_order = header.order};
  for (const int size :
       {header.integer(field::mode) == rgb_mode ? 3 : 1, sizes.x, sizes.y, sections, sizes.z / sections}) {
    array.sizes.push_back(static_cast<uint64_t>(size));
  }
  for (int axis = 0; axis < 3; ++axis) array.spatial_axes[axis] = static_cast<size_t>(axes[axis]) + 1;
  return array;
}

/// The unit vectors of a, b and c.
glm::dmat4 cell_directions(glm::dvec3 angles, std::vector<std::string>& warnings) {
  if (angles == glm::dvec3(0)) {
    warnings.emplace_back("its cell has no angles, so they are taken as 90 degrees");
    angles = glm::dvec3(90);
  }
  const auto reject = [&] {
    refuse("its cell angles, {:.6g}, {:.6g} and {:.6g}, make no cell", angles.x, angles.y, angles.z);
  };
  if (!glm::all(glm::greaterThan(angles, glm::dvec3(0))) || !glm::all(glm::lessThan(angles, glm::dvec3(180))))
    reject();
  const double cos_alpha = kernels::sincos_degrees(angles.x).cosine;
  const double cos_beta = kernels::sincos_degrees(angles.y).cosine;
  const auto gamma = kernels::sincos_degrees(angles.z);
  const double y = (cos_alpha - cos_beta * gamma.cosine) / gamma.sine;
  const double z_squared = 1 - cos_beta * cos_beta - y * y;
  if (z_squared <= 0) reject();
  glm::dmat4 directions(1);
  directions[1] = {gamma.cosine, gamma.sine, 0, 0};
  directions[2] = {cos_beta, y, std::sqrt(z_squared), 0};
  return directions;
}

glm::dvec3 origin_of(const Header& header) {
  // Before the signature came in, these bytes meant something else.
  if (!has_signature(header.bytes)) return glm::dvec3(0);
  const bool is_negated = header.is_imod_without(imod_standard_origin) && !header.is_mrc2014();
  return header.reals(field::origin) * (is_negated ? -1.0 : 1.0);
}

/// From the map's frame to that of the atoms, which CCP4 relates by map = S (atoms - t).
glm::dmat4 unskewing(const Header& header) {
  glm::dmat3 rows;
  for (int row = 0; row < 3; ++row)
    rows[row] = header.reals(field::skew_matrix + 12 * static_cast<size_t>(row));
  // Other programs keep what they like in these bytes, so only a rotation is believed.
  const bool is_skewed = header.integer(field::skew_flag) == 1 && std::abs(glm::determinant(rows) - 1) < 0.01;
  if (!is_skewed) return glm::dmat4(1);
  glm::dmat4 to_atoms(glm::inverse(glm::transpose(rows)));
  to_atoms[3] = {header.reals(field::skew_shift), 1};
  return to_atoms;
}

void place(const Header& header, const glm::ivec3& axes, Volume& volume) {
  const glm::dvec3 lengths = header.reals(field::cell_lengths);
  const glm::ivec3 stored_starts = header.integers(field::starts);
  glm::ivec3 sampling = header.integers(field::sampling);
  glm::dvec4 start(1);
  for (int axis = 0; axis < 3; ++axis) {
    start[axis] = stored_starts[axes[axis]];
    if (sampling[axis] > 0) continue;
    sampling[axis] = volume.dims[axis];
    volume.warnings.push_back(
        fmt::format("its cell has no sampling along {}, so it is taken to span the map", "xyz"[axis]));
  }
  glm::dmat4 placement = cell_directions(header.reals(field::cell_angles), volume.warnings) *
                         grid_placement(lengths / glm::dvec3(sampling), volume.warnings);
  const glm::dvec3 origin = origin_of(header);
  placement[3] = origin == glm::dvec3(0) ? placement * start : glm::dvec4(origin, 1);
  place_volume(volume, unskewing(header) * placement);
  if (lengths != glm::dvec3(0)) volume.units = "angstrom";
  const int space_group = header.integer(field::space_group);
  volume.is_periodic = space_group > 1 && space_group <= 230 && sampling == volume.dims;
  volume.suggested_view = molecular_view;
}

/// The low half of a byte comes first, and each row starts a new byte.
void read_four_bit_array(const StoredArray& array, Source& source, Volume& volume) {
  const size_t count = checked_size(array);
  const size_t width = array.sizes[1];
  const size_t packed_width = (width + 1) / 2;
  source.require(count / width * packed_width, "the voxels");
  require_memory(count);
  const auto packed = source.read_voxels(count / width * packed_width, volume.warnings);
  auto bytes = os::allocate_large(count);
  for (size_t row = 0; row < count / width; ++row) {
    for (size_t x = 0; x < width; ++x) {
      bytes[row * width + x] = packed[row * packed_width + x / 2] >> (x % 2 * 4) & std::byte{15};
    }
  }
  adopt_array(array, std::move(bytes), volume, source.progress());
}

}  // namespace

bool is_mrc(std::string_view head) {
  return has_signature(head) && head.substr(0, field::signature).find('\0') != std::string_view::npos;
}

Volume read_mrc(Source& source, ReadRequest& request) {
  const std::string bytes = source.read_text(header_size, "an MRC header");
  const Header header = in_own_byte_order(bytes);
  Volume volume;
  if (!has_signature(bytes)) {
    if (header.small_numbers() < 5)
      throw BadData("despite its name it is not an MRC file: it has no 'MAP' at byte 208");
    volume.warnings.emplace_back("its header has no 'MAP' signature, so it is read in the old MRC layout");
  }
  const glm::ivec3 axes = stored_axes(header, volume.warnings);
  const StoredArray array = describe_array(header, axes);
  const int extended_size = header.integer(field::extended_size);
  if (extended_size < 0) refuse("its extended header has a size of {}", extended_size);
  source.skip(static_cast<uint64_t>(extended_size), "the extended header");
  if (header.integer(field::mode) == four_bit_mode) {
    read_four_bit_array(array, source, volume);
  } else {
    open_array(array, source, request, volume);
  }
  place(header, axes, volume);
  choose_component(volume, {.count = array.sizes[0], .channels = colour_channels(array.sizes[0])}, request);
  return volume;
}

}  // namespace isolens
