#include "io/formats/nifti/nifti.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/stored_array.h"
#include "io/formats/nifti/header.h"
#include "io/formats/nifti/spm.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/open_array.h"
#include "io/open/file_names.h"

namespace isolens {
namespace {

using enum ElementType::Kind;

/// Below this, the square of a quaternion's first number is only the rounding of the three floats that give
/// it.
constexpr double least_a_squared = 1e-7;
/// A quaternion of floats can move a corner by up to this share of the volume's diagonal.
constexpr double qform_tolerance = 1.0 / 500;
/// No header's extensions take as much as 4 GiB.
constexpr double max_vox_offset = 0x1p32;

struct Datatype {
  int code;
  ElementType element;
  /// Colours are interleaved.
  uint64_t channels = 1;
};

constexpr auto datatypes = std::to_array<Datatype>({
    {2, {unsigned_integer, 1}},
    {4, {signed_integer, 2}},
    {8, {signed_integer, 4}},
    {16, {real, 4}},
    {64, {real, 8}},
    {128, {unsigned_integer, 1}, 3},
    // SPM added 128 to Analyze's codes to reverse their sign.
    {130, {signed_integer, 1}},
    {132, {unsigned_integer, 2}},
    {136, {unsigned_integer, 4}},
    {256, {signed_integer, 1}},
    {512, {unsigned_integer, 2}},
    {768, {unsigned_integer, 4}},
    {1024, {signed_integer, 8}},
    {1280, {unsigned_integer, 8}},
    {2304, {unsigned_integer, 1}, 4},
});

const Datatype& find_datatype(int code) {
  const auto* const datatype = std::ranges::find(datatypes, code, &Datatype::code);
  if (datatype != datatypes.end()) return *datatype;
  const bool is_complex = code == 32 || code == 1792 || code == 2048;
  refuse("its datatype, {}{}, is not supported", code, is_complex ? " (complex)" : "");
}

StoredArray describe_array(const NiftiHeader& header) {
  const Datatype& datatype = find_datatype(header.datatype);
  const int64_t rank = header.dim[0];
  if (rank < 1 || rank > 7) refuse("its dim[0] is {}, and must be from 1 to 7", rank);
  StoredArray array{.element = datatype.element, .byte_order = header.byte_order};
  array.sizes.push_back(datatype.channels);
  array.spatial_axes = {1, 2, 3};
  for (int64_t axis = 1; axis <= std::max<int64_t>(rank, 3); ++axis) {
    const int64_t size = header.dim[axis];
    // Analyze headers often claim four dimensions and leave the last at zero.
    const bool is_unused = axis > rank || (axis > 3 && size == 0);
    if (!is_unused && size < 1) refuse("its dim[{}] is {}", axis, size);
    array.sizes.push_back(is_unused ? 1 : static_cast<uint64_t>(size));
  }
  if (datatype.channels == 1) {
    array.sizes.erase(array.sizes.begin());
    array.spatial_axes = {0, 1, 2};
  }
  return array;
}

glm::dmat4 spacing_placement(const NiftiHeader& header, std::vector<std::string>& warnings) {
  return grid_placement(glm::abs(glm::dvec3(header.pixdim[1], header.pixdim[2], header.pixdim[3])), warnings);
}

glm::dmat4 sform_placement(const NiftiHeader& header) {
  glm::dmat4 placement(1);
  for (int i = 0; i < 12; ++i) placement[i % 4][i / 4] = header.srow[i];
  return placement;
}

glm::dmat4 qform_placement(const NiftiHeader& header, std::vector<std::string>& warnings) {
  const auto [b, c, d, x, y, z] = header.quatern;
  // For a half turn, a is zero, and the root would only magnify the rounding of b, c and d.
  const double a_squared = 1 - (b * b + c * c + d * d);
  const double a = a_squared < least_a_squared ? 0 : std::sqrt(a_squared);
  glm::dmat4 placement =
      glm::mat4_cast(glm::normalize(glm::dquat::wxyz(a, b, c, d))) * spacing_placement(header, warnings);
  if (header.pixdim[0] < 0) placement[2] *= -1;
  placement[3] = {x, y, z, 1};
  return placement;
}

/// Tells whether a corner of the volume moves by more than a quaternion of floats can explain.
bool differ(const glm::dmat4& a, const glm::dmat4& b, const glm::ivec3& dims) {
  const double diagonal = glm::length(a * glm::dvec4(dims, 0));
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 index(glm::ivec3(corner & 1, (corner >> 1) & 1, corner >> 2) * dims, 1);
    if (glm::distance(a * index, b * index) > diagonal * qform_tolerance) return true;
  }
  return false;
}

/// Returns a placement in RAS and in the header's units, or nothing if the header has no orientation.
std::optional<glm::dmat4> oriented_placement(const NiftiHeader& header, Volume& volume) {
  const bool has_qform = header.qform_code > 0;
  if (header.sform_code > 0) {
    const glm::dmat4 sform = sform_placement(header);
    if (!has_qform) return sform;
    if (is_usable_placement(sform)) {
      std::vector<std::string> unused;
      if (differ(sform, qform_placement(header, unused), volume.dims)) {
        volume.warnings.emplace_back("its sform and qform differ; the sform is used");
      }
      return sform;
    }
    volume.warnings.emplace_back("its sform is degenerate; the qform is used");
  }
  if (has_qform) return qform_placement(header, volume.warnings);
  return std::nullopt;
}

/// Finds the file that has the same name and one of `extensions`, compressed or not.
std::optional<std::filesystem::path> find_partner(const std::filesystem::path& path,
                                                  std::string_view extensions) {
  // Where several forms are there, the one that is packed as `path` is belongs to it.
  const std::string own = has_gzip_extension(path) ? path.extension().string() : "";
  for (const std::string_view extension : split_words(extensions)) {
    for (const char* const suffix : {own.c_str(), "", ".gz", ".GZ", ".bz2", ".BZ2"}) {
      std::filesystem::path partner = without_gzip_extension(path).replace_extension(extension);
      partner += suffix;
      if (path_exists(partner)) return partner;
    }
  }
  return std::nullopt;
}

/// As in SPM, a .mat file comes before the header's origin.
std::optional<glm::dmat4> analyze_placement(const NiftiHeader& header, const Source& source, Volume& volume) {
  if (const auto mat_file = find_partner(source.path(), ".mat .MAT")) {
    if (auto placement = spm_matrix_placement(*mat_file, source.progress(), volume.warnings))
      return placement;
  }
  std::vector<std::string> warnings;
  const auto placement = spm_origin_placement(header, spacing_placement(header, warnings));
  if (!placement) return std::nullopt;
  warnings.emplace_back(
      "its header has SPM's origin but no orientation, so x is taken to run from right to left, as in SPM");
  volume.warnings.insert(volume.warnings.end(), warnings.begin(), warnings.end());
  return placement;
}

void place(const NiftiHeader& header, const Source& source, Volume& volume) {
  constexpr int metres = 1;
  constexpr int microns = 3;
  double millimetres = 1;
  if ((header.xyzt_units & 7) == metres) millimetres = 1e3;
  if ((header.xyzt_units & 7) == microns) millimetres = 1e-3;
  volume.units = "mm";

  const std::optional<glm::dmat4> to_ras =
      header.is_analyze() ? analyze_placement(header, source, volume) : oriented_placement(header, volume);
  if (to_ras) {
    place_volume(volume, scaled_world(*to_ras, glm::dvec3(-1, -1, 1) * millimetres));
    volume.is_lps = volume.is_stored_as_ras = true;
  } else {
    place_volume(volume, scaled_world(spacing_placement(header, volume.warnings), glm::dvec3(millimetres)));
    volume.warnings.emplace_back("its header has no orientation, so left and right are unknown");
  }
}

/// SPM leaves the intent unset, and starts its description with such as "SPM{T_[262.0]}".
void find_statistic(const NiftiHeader& header, Volume& volume) {
  constexpr int t_test_intent = 3;
  constexpr int z_score_intent = 5;
  constexpr std::string_view spm_t = "SPM{T_[";
  const std::string_view text = header.descrip;
  if (header.intent_code == t_test_intent) {
    volume.degrees_of_freedom = header.intent_p1;
  } else if (text.starts_with(spm_t)) {
    volume.degrees_of_freedom =
        to_number<double>(text.substr(spm_t.size(), text.find(']') - spm_t.size())).value_or(0);
  } else if (header.intent_code != z_score_intent && !text.starts_with("SPM{Z")) {
    return;
  }
  if (!std::isfinite(volume.degrees_of_freedom)) volume.degrees_of_freedom = 0;
  volume.quantity = Quantity::t_or_z_statistic;
}

uint64_t voxel_offset(const NiftiHeader& header) {
  const double offset = header.vox_offset;
  const bool is_valid = offset >= 0 && offset <= max_vox_offset && offset == std::floor(offset);
  if (!is_valid) refuse("its vox_offset, {}, is not a place in a file", offset);
  return static_cast<uint64_t>(offset);
}

void read_attached_voxels(const NiftiHeader& header, const StoredArray& array, Source& source,
                          ReadRequest& request, Volume& volume) {
  // Four bytes after the header say whether extensions follow.
  const uint64_t earliest = source.position() + 4;
  uint64_t offset = voxel_offset(header);
  if (offset < source.position()) {
    if (!source.peek(1).starts_with('\0')) {
      refuse("its vox_offset, {}, lies inside the header", offset);
    }
    volume.warnings.push_back(
        fmt::format("its vox_offset, {}, lies inside the header; {} is used", offset, earliest));
    offset = earliest;
  }
  source.skip(offset - source.position(), "the header's extensions");
  open_array(array, source, request, volume);
}

void read_paired_voxels(const NiftiHeader& header, const StoredArray& array, Source& source,
                        ReadRequest& request, Volume& volume) {
  checked_size(array);
  const uint64_t offset = voxel_offset(header);
  const std::filesystem::path path =
      find_partner(source.path(), ".img .IMG")
          .value_or(without_gzip_extension(source.path()).replace_extension(".img"));
  in_data_file(in_quotes(path.filename().string()), [&] {
    request.stamp(path);
    Source voxels(path, source.progress());
    if (has_gzip_extension(path)) voxels.start_gzip_if_present();
    voxels.skip(offset, "the padding before the voxels");
    open_array(array, voxels, request, volume);
  });
}

}  // namespace

bool is_nifti(std::string_view head) {
  // An MRC map with 348 or 540 columns starts with the same four bytes.
  const bool is_mrc = head.size() >= 212 && head.substr(208, 4) == "MAP ";
  const bool has_signature = head.size() >= 348 && (is_one_of(head.substr(344, 3), "n+1 ni1") ||
                                                    is_one_of(head.substr(4, 3), "n+2 ni2"));
  return nifti_header_size(head) != 0 && (has_signature || !is_mrc);
}

std::optional<std::filesystem::path> header_of_pair(const std::filesystem::path& path) {
  if (format_extension(path) != ".img" || !path_exists(path)) return std::nullopt;
  return find_partner(path, ".hdr .HDR");
}

Volume read_nifti(Source& source, ReadRequest& request) {
  const NiftiHeader header = read_nifti_header(source);
  const StoredArray array = describe_array(header);
  Volume volume;
  volume.format = header.format;
  if (header.has_voxels_attached) {
    read_attached_voxels(header, array, source, request, volume);
  } else {
    read_paired_voxels(header, array, source, request, volume);
  }
  const bool is_colour = find_datatype(header.datatype).channels > 1;
  if (std::isfinite(header.scl_slope) && header.scl_slope != 0 && !is_colour) {
    volume.slope = header.scl_slope;
    volume.intercept = std::isfinite(header.scl_inter) ? header.scl_inter : 0;
  }
  place(header, source, volume);
  find_statistic(header, volume);
  constexpr int label_intent = 1002;
  constexpr int neuro_names_intent = 1003;
  if (header.intent_code == label_intent || header.intent_code == neuro_names_intent)
    volume.quantity = Quantity::labels;
  volume.is_time_series = true;
  if (is_colour) {
    choose_component(volume, {.count = array.sizes[0], .channels = colour_channels(array.sizes[0])}, request);
  } else if (array.sizes.size() > 4) {
    choose_component(volume, {.count = array.sizes[4], .stride = array.sizes[3]}, request);
  }
  return volume;
}

}  // namespace isolens
