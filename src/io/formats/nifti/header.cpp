#include "io/formats/nifti/header.h"

#include <string>

#include "io/decode/byte_order.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t nifti1_size = 348;
constexpr uint32_t nifti2_size = 540;
constexpr size_t descrip_size = 80;

class Fields {
 public:
  Fields(std::string_view bytes, std::endian order) : bytes_(bytes), order_(order) {}

  template <class Stored>
  Stored at(size_t offset) const {
    return load_number<Stored>(bytes_.substr(offset), order_);
  }

  template <class Stored, class Wide, size_t Count>
  void fill(std::array<Wide, Count>& values, size_t offset) const {
    for (size_t i = 0; i < Count; ++i) values[i] = at<Stored>(offset + i * sizeof(Stored));
  }

 private:
  std::string_view bytes_;
  std::endian order_;
};

void decode_version_1(std::string_view bytes, NiftiHeader& header) {
  const Fields fields(bytes, header.byte_order);
  fields.fill<int16_t>(header.dim, 40);
  header.datatype = fields.at<int16_t>(70);
  fields.fill<float>(header.pixdim, 76);
  header.vox_offset = fields.at<float>(108);
  // Analyze left these two unused, and SPM put its scale there.
  header.scl_slope = fields.at<float>(112);
  header.scl_inter = fields.at<float>(116);
  header.descrip = bytes.substr(148, descrip_size);

  const std::string_view magic = bytes.substr(344);
  header.has_voxels_attached = magic == "n+1\0"sv;
  if (!header.has_voxels_attached && magic != "ni1\0"sv) {
    header.format = "Analyze";
    fields.fill<int16_t>(header.spm_origin, 253);
    return;
  }
  header.format = "NIfTI-1";
  header.intent_p1 = fields.at<float>(56);
  header.intent_code = fields.at<int16_t>(68);
  header.xyzt_units = fields.at<uint8_t>(123);
  header.qform_code = fields.at<int16_t>(252);
  header.sform_code = fields.at<int16_t>(254);
  fields.fill<float>(header.quatern, 256);
  fields.fill<float>(header.srow, 280);
}

void decode_version_2(std::string_view bytes, NiftiHeader& header) {
  const std::string_view magic = bytes.substr(4, 4);
  header.has_voxels_attached = magic == "n+2\0"sv;
  if (!header.has_voxels_attached && magic != "ni2\0"sv) throw BadData("its NIfTI-2 signature is damaged");
  const std::string_view line_ends = bytes.substr(8, 4);
  if (line_ends != "\r\n\x1a\n" && line_ends != "\0\0\0\0"sv) {
    throw BadData("its NIfTI-2 signature is damaged, as by a transfer that changed line ends");
  }
  const Fields fields(bytes, header.byte_order);
  header.format = "NIfTI-2";
  header.datatype = fields.at<int16_t>(12);
  fields.fill<int64_t>(header.dim, 16);
  fields.fill<double>(header.pixdim, 104);
  header.vox_offset = static_cast<double>(fields.at<int64_t>(168));
  header.scl_slope = fields.at<double>(176);
  header.scl_inter = fields.at<double>(184);
  header.qform_code = fields.at<int32_t>(344);
  header.sform_code = fields.at<int32_t>(348);
  fields.fill<double>(header.quatern, 352);
  fields.fill<double>(header.srow, 400);
  header.xyzt_units = fields.at<int32_t>(500);
  header.intent_p1 = fields.at<double>(80);
  header.descrip = bytes.substr(240, descrip_size);
  header.intent_code = fields.at<int32_t>(504);
}

}  // namespace

size_t nifti_header_size(std::string_view head) {
  if (head.size() < sizeof(uint32_t)) return 0;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto size = load_number<uint32_t>(head, order);
    if (size == nifti1_size || size == nifti2_size) return size;
  }
  return 0;
}

NiftiHeader read_nifti_header(Source& source) {
  const size_t size = nifti_header_size(source.peek(sizeof(uint32_t)));
  if (size == 0) throw BadData("it has no NIfTI header");
  const std::string bytes = source.read_text(size, "the header");
  NiftiHeader header;
  if (load_number<uint32_t>(bytes, std::endian::big) == size) header.byte_order = std::endian::big;
  if (size == nifti1_size) {
    decode_version_1(bytes, header);
  } else {
    decode_version_2(bytes, header);
  }
  return header;
}

}  // namespace isolens
