#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>

#include "io/streams/source.h"

namespace isolens {

/// These are the fields that the three layouts share, under the standard's names. Analyze leaves the later
/// ones zero.
struct NiftiHeader {
  std::string_view format;
  std::endian byte_order = std::endian::little;
  bool has_voxels_attached = false;

  std::array<int64_t, 8> dim{};
  int datatype = 0;
  std::array<double, 8> pixdim{};
  double vox_offset = 0;
  double scl_slope = 0;
  double scl_inter = 0;
  std::string descrip;

  int intent_code = 0;
  double intent_p1 = 0;
  int xyzt_units = 0;
  int qform_code = 0;
  int sform_code = 0;
  /// These are b, c and d, and then the offset.
  std::array<double, 6> quatern{};
  /// There are three rows of four.
  std::array<double, 12> srow{};

  /// Only Analyze has this voxel, which lies at the world's origin and is counted from 1.
  std::array<int, 3> spm_origin{};

  bool is_analyze() const { return format == "Analyze"; }
};

/// 348 or 540, in either byte order, starts every header. Returns zero if `head` starts otherwise.
size_t nifti_header_size(std::string_view head);

NiftiHeader read_nifti_header(Source& source);

}  // namespace isolens
