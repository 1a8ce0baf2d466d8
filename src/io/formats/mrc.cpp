#include "io/formats/mrc.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/derive/crystal.h"
#include "io/formats/map_axes.h"
#include "io/formats/raw.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/large_volume.h"
#include "io/open/arrays/open_array.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

constexpr size_t header_size = 1024;
constexpr int rgb_mode = 16;
constexpr int four_bit_mode = 101;
constexpr int imod_signed_bytes = 1;
constexpr int imod_standard_origin = 4;
constexpr size_t label_size = 80;
constexpr int last_space_group = 230;
/// A stack of volumes has their space group plus this.
constexpr int stack_space_groups = 400;

/// These are the fields' offsets in bytes.
namespace field {
constexpr size_t sizes = 0;
constexpr size_t mode = 12;
constexpr size_t starts = 16;
constexpr size_t sampling = 28;
constexpr size_t cell_lengths = 40;
constexpr size_t cell_angles = 52;
constexpr size_t axis_map = 64;
constexpr size_t minimum = 76;
constexpr size_t maximum = 80;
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
constexpr size_t labels = 224;
}  // namespace field

constexpr std::array small_fields{field::sizes, field::sizes + 4, field::sizes + 8, field::mode,
                                  field::axis_map};

struct Header {
  std::string_view bytes;
  std::endian order;

  int integer(size_t offset) const { return load_number<int32_t>(bytes.substr(offset), order); }
  double real(size_t offset) const { return load_number<float>(bytes.substr(offset), order); }
  glm::ivec3 integers(size_t offset) const {
    return {integer(offset), integer(offset + 4), integer(offset + 8)};
  }
  glm::dvec3 reals(size_t offset) const { return {real(offset), real(offset + 4), real(offset + 8)}; }

  /// The version is a year and one digit.
  bool is_mrc2014() const {
    const int year = integer(field::version) / 10;
    // CCP4's skew matrix makes numbers that are far beyond any year.
    constexpr int last_year = 2999;
    return year >= 2014 && year <= last_year;
  }
  bool is_stack() const {
    const int space_group = integer(field::space_group);
    return space_group > stack_space_groups && space_group <= stack_space_groups + last_space_group;
  }
  bool is_imod() const {
    constexpr int imod_stamp = 1146047817;
    return integer(field::imod_stamp) == imod_stamp;
  }
  bool is_imod_without(int flag) const { return is_imod() && (integer(field::imod_flags) & flag) == 0; }

  /// Small numbers that are read in the wrong byte order are huge or negative.
  int small_numbers() const {
    const auto is_small = [&](size_t offset) {
      return integer(offset) >= 0 && integer(offset) <= UINT16_MAX;
    };
    return static_cast<int>(std::ranges::count_if(small_fields, is_small));
  }
};

bool has_signature(std::string_view head) {
  return head.size() > field::machine_stamp && head.substr(field::signature, 3) == "MAP";
}

/// The machine stamp is often wrong or missing, so it only breaks a tie.
Header in_own_byte_order(std::string_view bytes) {
  const Header little{bytes, std::endian::little};
  const Header big{bytes, std::endian::big};
  constexpr char big_endian_stamp = 0x11;
  if (little.small_numbers() == big.small_numbers())
    return bytes[field::machine_stamp] == big_endian_stamp ? big : little;
  return little.small_numbers() > big.small_numbers() ? little : big;
}

/// Modes 0 and 1 are signed, but many programs have put unsigned values in them.
bool may_be_unsigned(const Header& header) {
  return header.integer(field::mode) == 0 || header.integer(field::mode) == 1;
}

/// Tells whether the range that the header states fits the mode's integers only if they are unsigned.
bool has_unsigned_range(const Header& header) {
  const double limit = header.integer(field::mode) == 0 ? UINT8_MAX : UINT16_MAX;
  const double min = header.real(field::minimum);
  const double max = header.real(field::maximum);
  return may_be_unsigned(header) && min >= 0 && min <= max && max > limit / 2 && max <= limit;
}

/// IMOD's flags settle the sign of bytes. Otherwise only MRC2014 does, and older files show it by their
/// range.
bool is_unsigned(const Header& header) {
  if (header.integer(field::mode) == 0 && header.is_imod()) return header.is_imod_without(imod_signed_bytes);
  return !header.is_mrc2014() && has_unsigned_range(header);
}

ElementType element_of(const Header& header) {
  using enum ElementType::Kind;
  const int mode = header.integer(field::mode);
  if (may_be_unsigned(header))
    return {is_unsigned(header) ? unsigned_integer : signed_integer, mode == 0 ? 1U : 2U};
  if (mode == 2) return {real, 4};
  if (mode == 6) return {unsigned_integer, 2};
  if (mode == 12) return {real, 2};
  if (mode == rgb_mode || mode == four_bit_mode) return {unsigned_integer, 1};
  refuse("its mode, {}{}, is not supported", mode, mode == 3 || mode == 4 ? " (complex)" : "");
}

/// --type may name any other type of the same size.
ElementType choose_element(const Header& header, ReadRequest& request) {
  const int mode = header.integer(field::mode);
  ElementType element = element_of(header);
  if (mode == rgb_mode || mode == four_bit_mode) return element;
  if (const std::optional<std::string> name = request.take("type")) {
    const std::optional<ElementType> wanted = parse_type_flag(*name);
    if (!wanted || wanted->size != element.size) {
      request.reject("type", fmt::format("{} has mode {}, so it must be a type of {} bits, such as {}",
                                         request.input(), mode, 8 * element.size, element_name(element)));
    }
    element = *wanted;
  }
  if (mode == 0) {
    request.offer({"type",
                   {{"int8", "signed bytes"}, {"uint8", "unsigned bytes"}},
                   element.kind == ElementType::Kind::signed_integer ? 0U : 1U});
  }
  return element;
}

/// Warns if the sign that was taken makes a difference, and the header does not bear it out.
void check_sign(const Header& header, ElementType element, bool is_large, Volume& volume,
                const Progress& progress) {
  const bool is_byte = header.integer(field::mode) == 0;
  if (!may_be_unsigned(header) || (is_byte && header.is_imod())) return;
  const bool is_signed = element.kind == ElementType::Kind::signed_integer;
  const bool is_unstated = is_byte && !header.is_mrc2014() && !std::isless(header.real(field::minimum), 0.0);
  if (!is_unstated && !has_unsigned_range(header)) return;
  const Statistics found = (is_large ? *make_pyramid(volume, {})->sample : volume).statistics(0, progress);
  if (is_signed ? found.min >= 0 : found.max <= header.real(field::maximum)) return;
  const ElementType other{is_signed ? ElementType::Kind::unsigned_integer : ElementType::Kind::signed_integer,
                          element.size};
  volume.warnings.push_back(
      fmt::format("its values are read as {}, from {} to {}, but its header gives {:.6g} to {:.6g}; they may "
                  "need --type {}",
                  element_name(element), found.min, found.max, header.real(field::minimum),
                  header.real(field::maximum), element_name(other)));
}

/// Returns 0, 1 or 2 for each of X, Y and Z, as it runs along the columns, the rows or the sections.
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
StoredArray describe_array(const Header& header, const glm::ivec3& axes, ReadRequest& request) {
  const glm::ivec3 sizes = header.integers(field::sizes);
  if (std::min({sizes.x, sizes.y, sizes.z}) < 1) refuse("its size is {}x{}x{}", sizes.x, sizes.y, sizes.z);
  int sections = sizes.z;
  if (header.is_stack()) {
    sections = header.integers(field::sampling).z;
    if (sections < 1 || sizes.z % sections != 0) {
      refuse("it is a stack of volumes of {} sections, but has {} in all", sections, sizes.z);
    }
  }
  StoredArray array{.element = choose_element(header, request), .byte_order = header.order};
  for (const int size :
       {header.integer(field::mode) == rgb_mode ? 3 : 1, sizes.x, sizes.y, sections, sizes.z / sections}) {
    array.sizes.push_back(static_cast<uint64_t>(size));
  }
  for (int axis = 0; axis < 3; ++axis) array.spatial_axes[axis] = static_cast<size_t>(axes[axis]) + 1;
  return array;
}

/// Returns the ORIGIN field, or zero. Some writers leave whatever was in memory there, which shows as numbers
/// that are not finite, are subnormal, or are so large that floats could not tell one voxel from the next.
glm::dvec3 stated_origin(const Header& header, const glm::dmat4& grid, std::vector<std::string>& warnings) {
  // Before the signature came in, these bytes meant something else.
  if (!has_signature(header.bytes)) return glm::dvec3(0);
  const glm::dvec3 origin = header.reals(field::origin);
  bool is_set = true;
  bool is_tiny = true;
  for (int axis = 0; axis < 3; ++axis) {
    is_set = is_set && std::abs(origin[axis]) * FLT_EPSILON < glm::length(grid[axis]);
    is_tiny = is_tiny && std::abs(origin[axis]) < FLT_MIN;
  }
  if (is_set && !is_tiny) {
    const bool is_negated = header.is_imod_without(imod_standard_origin) && !header.is_mrc2014();
    return is_negated ? -origin : origin;
  }
  if (origin != glm::dvec3(0)) {
    warnings.push_back(fmt::format("its origin, ({:.6g}, {:.6g}, {:.6g}), was never set, and is taken as 0",
                                   origin.x, origin.y, origin.z));
  }
  return glm::dvec3(0);
}

/// Returns the start indices along X, Y and Z. Those beyond the side of any volume were never set.
glm::dvec3 start_indices(const Header& header, const glm::ivec3& axes, std::vector<std::string>& warnings) {
  const glm::dvec3 stored(header.integers(field::starts));
  if (glm::all(glm::lessThanEqual(glm::abs(stored), glm::dvec3(max_volume_side))))
    return {stored[axes.x], stored[axes.y], stored[axes.z]};
  warnings.push_back(fmt::format("its start indices, ({}, {}, {}), were never set, and are taken as 0",
                                 stored.x, stored.y, stored.z));
  return glm::dvec3(0);
}

/// Chimera and ChimeraX keep an axis and an angle in a label. They turn the grid about its first voxel.
glm::dmat4 chimera_rotation(const Header& header, std::vector<std::string>& warnings) {
  constexpr std::string_view start = "Chimera rotation:";
  // A later label overrules an earlier one.
  for (size_t end = header_size; end > field::labels; end -= label_size) {
    std::string_view label = header.bytes.substr(end - label_size, label_size);
    label = trimmed(label.substr(0, label.find('\0')));
    if (!label.starts_with(start)) continue;
    std::vector<double> numbers;
    for (const std::string_view word : split_words(label.substr(start.size())))
      numbers.push_back(to_number<double>(word).value_or(NAN));
    if (numbers.size() == 4) {
      if (const auto rotation = rotation_about({numbers[0], numbers[1], numbers[2]}, numbers[3]))
        return *rotation;
    }
    warnings.push_back(
        fmt::format("its label '{}' gives no axis and angle, so it is not turned", printable(label)));
    break;
  }
  return glm::dmat4(1);
}

/// Returns the move from the map's frame to that of the atoms, which CCP4 relates by map = S (atoms - t).
glm::dmat4 unskewing(const Header& header) {
  glm::dmat3 rows;
  for (int row = 0; row < 3; ++row)
    rows[row] = header.reals(field::skew_matrix + 12 * static_cast<size_t>(row));
  // Other programs keep what they like in these bytes, so only a rotation is believed.
  constexpr double determinant_tolerance = 0.01;
  const bool is_skewed =
      header.integer(field::skew_flag) == 1 && std::abs(glm::determinant(rows) - 1) < determinant_tolerance;
  if (!is_skewed) return glm::dmat4(1);
  glm::dmat4 to_atoms(glm::inverse(glm::transpose(rows)));
  to_atoms[3] = {header.reals(field::skew_shift), 1};
  return to_atoms;
}

void place(const Header& header, const glm::ivec3& axes, Volume& volume) {
  const glm::dvec3 lengths = header.reals(field::cell_lengths);
  glm::ivec3 sampling = header.integers(field::sampling);
  for (int axis = 0; axis < 3; ++axis) {
    if (sampling[axis] > 0) continue;
    sampling[axis] = volume.dims[axis];
    volume.warnings.push_back(
        fmt::format("its cell has no sampling along {}, so it is taken to span the map", "xyz"[axis]));
  }
  const glm::dmat4 grid = cell_directions(header.reals(field::cell_angles), volume.warnings) *
                          grid_placement(lengths / glm::dvec3(sampling), volume.warnings);
  const glm::dvec3 origin = stated_origin(header, grid, volume.warnings);
  glm::dmat4 placement = chimera_rotation(header, volume.warnings) * grid;
  placement[3] = origin == glm::dvec3(0) ? grid * glm::dvec4(start_indices(header, axes, volume.warnings), 1)
                                         : glm::dvec4(origin, 1);
  place_volume(volume, unskewing(header) * placement);
  if (lengths != glm::dvec3(0)) volume.units = "angstrom";
  const int space_group = header.integer(field::space_group);
  const bool has_symmetry = space_group > 1 && space_group <= last_space_group;
  volume.is_periodic = has_symmetry && sampling == volume.dims;
  // Microscopes give rectangular boxes with no symmetry, and store them along x, y and z.
  const bool is_crystal =
      has_symmetry || axes != glm::ivec3(0, 1, 2) || grid[1].x != 0 || grid[2].x != 0 || grid[2].y != 0;
  const glm::dvec3 start = glm::round(glm::dvec3(glm::inverse(grid) * placement[3]));
  // The symmetry holds only for a grid that starts at one of the cell's own points, and was not moved since.
  const bool is_in_cell = origin == glm::dvec3(0) && glm::dmat3(volume.index_to_world) == glm::dmat3(grid) &&
                          volume.index_to_world[3] == placement[3];
  if ((is_crystal || space_group > last_space_group) && is_in_cell && !header.is_stack() &&
      is_known_space_group(space_group))
    volume.crystal = CrystalGrid{space_group, sampling, start};
  volume.quantity = is_crystal ? Quantity::crystal_density : Quantity::microscope_density;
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
    if (header.small_numbers() < std::ssize(small_fields))
      throw BadData("despite its name it is not an MRC file: it has no 'MAP' at byte 208");
    volume.warnings.emplace_back("its header has no 'MAP' signature, so it is read in the old MRC layout");
  }
  const glm::ivec3 axes = stored_axes(header, volume.warnings);
  const StoredArray array = describe_array(header, axes, request);
  const int extended_size = header.integer(field::extended_size);
  if (extended_size < 0) refuse("its extended header has a size of {}", extended_size);
  source.skip(static_cast<uint64_t>(extended_size), "the extended header");
  if (header.integer(field::mode) == four_bit_mode) {
    read_four_bit_array(array, source, volume);
  } else {
    open_array(array, source, request, volume);
  }
  place(header, axes, volume);
  if (!request.has("type") && volume.has_voxels())
    check_sign(header, array.element, is_large_frame(volume.bytes_per_frame(), Chunking::none, request),
               volume, source.progress());
  choose_component(volume, {.count = array.sizes[0], .channels = colour_channels(array.sizes[0])}, request);
  return volume;
}

}  // namespace isolens
