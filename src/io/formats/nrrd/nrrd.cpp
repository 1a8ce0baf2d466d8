#include "io/formats/nrrd/nrrd.h"

#include <algorithm>
#include <utility>

#include "io/decode/text.h"
#include "io/formats/nrrd/header.h"
#include "io/formats/nrrd/kinds.h"
#include "io/formats/nrrd/segments.h"
#include "io/formats/nrrd/space.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"

namespace isolens {
namespace {

constexpr int64_t max_rank = 16;
constexpr int64_t max_skip = int64_t{1} << 44;
/// Lines are skipped one by one, and no other format's header has nearly as many.
constexpr int64_t max_line_skip = 1 << 20;

ElementType parse_type(const NrrdHeader& header) {
  static constexpr auto types = std::to_array<TypeAliases>({
      {"int8", "int8 int8t signedchar"},
      {"uint8", "uint8 uint8t uchar unsignedchar"},
      {"int16", "int16 int16t short shortint signedshort signedshortint"},
      {"uint16", "uint16 uint16t ushort unsignedshort unsignedshortint"},
      {"int32", "int32 int32t int signedint"},
      {"uint32", "uint32 uint32t uint unsignedint"},
      {"int64", "int64 int64t longlong longlongint signedlonglong signedlonglongint"},
      {"uint64", "uint64 uint64t ulonglong unsignedlonglong unsignedlonglongint"},
      {"float32", "float float32"},
      {"float64", "double float64"},
  });
  if (const auto element = find_aliased_type(types, nrrd_keyword(header.text("type")))) return *element;
  header.reject("type", "it must be one of NRRD's integer types, float or double");
}

Encoding parse_encoding(const NrrdHeader& header) {
  const std::string name = nrrd_keyword(header.text("encoding"));
  if (name == "raw") return Encoding::raw;
  if (is_one_of(name, "gzip gz")) return Encoding::gzip;
  if (is_one_of(name, "bzip2 bz2")) return Encoding::bzip2;
  if (is_one_of(name, "ascii text txt")) return Encoding::decimal;
  if (name == "hex") return Encoding::hex;
  header.reject("encoding", "only raw, gzip, bzip2, ascii and hex are supported");
}

std::endian parse_byte_order(const NrrdHeader& header, std::vector<std::string>& warnings) {
  if (!header.has("endian")) {
    warnings.emplace_back("its header has no 'endian' field; little-endian is assumed");
    return std::endian::little;
  }
  const std::string name = nrrd_keyword(header.text("endian"));
  if (!is_one_of(name, "little big")) header.reject("endian", "it must be little or big");
  return name == "big" ? std::endian::big : std::endian::little;
}

std::vector<uint64_t> parse_sizes(const NrrdHeader& header) {
  const size_t given = split_words(header.text("sizes")).size();
  const auto rank = header.has("dimension")
                        ? static_cast<size_t>(header.whole_number("dimension", 1, max_rank))
                        : std::min<size_t>(given, max_rank);
  std::vector<uint64_t> sizes;
  for (const std::string& item : header.items("sizes", rank)) {
    sizes.push_back(to_number<uint64_t>(item).value_or(0));
    if (sizes.back() == 0) header.reject("sizes", in_quotes(item) + " is not a whole number above zero");
  }
  return sizes;
}

std::vector<std::string> data_file_names(const NrrdHeader& header) {
  if (!header.listed_files().empty()) return header.listed_files();
  const std::string& text = header.text("data file");
  return numbered_names(text).value_or(std::vector{text});
}

}  // namespace

bool is_nrrd(std::string_view head) { return lower_case(without_lead_in(head).substr(0, 5)) == "nrrd0"; }

std::vector<std::string> nrrd_data_files(Source& source) {
  std::vector<std::string> unused;
  const NrrdHeader header(source, unused);
  return header.has("data file") ? data_file_names(header) : std::vector<std::string>();
}

Volume read_nrrd(Source& source, ReadRequest& request) {
  Volume volume;
  const NrrdHeader header(source, volume.warnings);
  const Encoding encoding = parse_encoding(header);
  StoredArray array{.element = parse_type(header), .sizes = parse_sizes(header)};
  if (array.element.size > 1 && encoding != Encoding::decimal) {
    array.byte_order = parse_byte_order(header, volume.warnings);
  }
  array.spatial_axes = place_nrrd(header, array.sizes, volume);

  const Packing packing{.encoding = encoding,
                        .element = array.element,
                        .size = checked_size(array),
                        .line_skip = header.whole_number("line skip", 0, max_line_skip),
                        .byte_skip = header.whole_number("byte skip", -1, max_skip)};
  if (packing.byte_skip < 0 && packing.is_text())
    header.reject("byte skip", "-1 cannot find the start of text");

  if (header.has("data file")) {
    open_data_files(array, data_file_names(header), source, packing, request, volume);
  } else {
    open_attached_voxels(array, source, packing, request, volume);
  }
  const int layers = volume.frames;
  choose_component(volume, find_nrrd_channels(header, array, volume), request);
  read_nrrd_segments(header, layers, request, volume);
  return volume;
}

}  // namespace isolens
