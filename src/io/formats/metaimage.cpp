#include "io/formats/metaimage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/text_reader.h"
#include "io/decode/units.h"
#include "io/formats/header_limits.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"

namespace isolens {
namespace {

constexpr uint64_t max_header_size = 16 << 20;
constexpr size_t max_fields = 1 << 16;
/// MetaIO allows no more axes.
constexpr int max_rank = 10;
/// Only this much of a field of numbers is looked at, which is room for a matrix of that rank.
constexpr size_t max_numbers_length = 4096;

/// A field may have several names, which are separated by spaces, the usual one first.
class MetaHeader {
 public:
  /// Leaves the source after ElementDataFile, which comes last.
  explicit MetaHeader(Source& source) {
    TextReader text(source);
    for (int number = 1; !has("ElementDataFile"); ++number) {
      const std::optional<std::string> line = text.line();
      if (!line) throw BadData("the file is truncated: its header ends before ElementDataFile");
      if (source.position() > max_header_size || std::cmp_greater(number, max_fields)) {
        refuse("its header is past the limit of {} MiB or {} lines", max_header_size >> 20, max_fields);
      }
      const std::string_view content = trimmed(*line);
      const size_t mark = content.find_first_of("=:");
      if (content.empty() || content.starts_with('#') || content.starts_with("//")) continue;
      if (mark == std::string_view::npos)
        text.reject(in_quotes(content) + " is not of the form 'Name = value'");
      fields_[lower_case(trimmed(content.substr(0, mark)))] = {std::string(trimmed(content.substr(mark + 1))),
                                                               number};
    }
  }

  bool has(std::string_view names) const { return find(names) != nullptr; }

  const std::string& text(std::string_view names) const {
    if (!has(names)) refuse("its header has no {}", split_words(names).front());
    return find(names)->text;
  }

  bool is_true(std::string_view names, bool usual) const {
    if (!has(names)) return usual;
    const std::string value = lower_case(text(names).substr(0, 1));
    if (!is_one_of(value, "t f 1 0")) reject(names, "it must be True or False");
    return is_one_of(value, "t 1");
  }

  /// Returns as many numbers as `usual` has, or `usual` itself if the field is not there.
  std::vector<double> numbers(std::string_view names, std::vector<double> usual) const {
    if (!has(names)) return usual;
    const std::string_view value = std::string_view(text(names)).substr(0, max_numbers_length);
    const std::vector<std::string_view> words = split_words(value.substr(0, value.find('#')));
    if (words.size() != usual.size()) reject(names, fmt::format("it must have {} number(s)", usual.size()));
    for (size_t i = 0; i < words.size(); ++i) {
      usual[i] = to_number<double>(words[i]).value_or(NAN);
      if (!std::isfinite(usual[i])) reject(names, in_quotes(words[i]) + " is not a number");
    }
    return usual;
  }

  int64_t whole(std::string_view names, double value, double min, double max) const {
    if (value != std::floor(value) || value < min || value > max) {
      reject(names, fmt::format("{} is not a whole number from {} to {}", value, min, max));
    }
    return static_cast<int64_t>(value);
  }

  [[noreturn]] void reject(std::string_view names, std::string_view cause) const {
    const std::string shown = in_quotes(text(names));
    refuse("line {}: {} is {}: {}", find(names)->line, split_words(names).front(), shown, cause);
  }

 private:
  struct Field {
    std::string text;
    int line = 0;
  };

  const Field* find(std::string_view names) const {
    for (const std::string_view name : split_words(names)) {
      if (const auto field = fields_.find(lower_case(name)); field != fields_.end()) return &field->second;
    }
    return nullptr;
  }

  std::map<std::string, Field> fields_;
};

ElementType parse_type(const MetaHeader& header) {
  // MetaIO's long has four bytes on every machine.
  static constexpr auto types = std::to_array<TypeAliases>({
      {"int8", "met_char"},
      {"uint8", "met_uchar"},
      {"int16", "met_short"},
      {"uint16", "met_ushort"},
      {"int32", "met_int met_long"},
      {"uint32", "met_uint met_ulong"},
      {"int64", "met_long_long"},
      {"uint64", "met_ulong_long"},
      {"float32", "met_float"},
      {"float64", "met_double"},
  });
  std::string name = lower_case(header.text("ElementType"));
  if (name.ends_with("_array")) name.resize(name.size() - 6);
  if (const auto element = find_aliased_type(types, name)) return *element;
  header.reject("ElementType", "it must be one of MetaImage's integer types, MET_FLOAT or MET_DOUBLE");
}

/// The channels are its first axis.
StoredArray describe_meta_array(const MetaHeader& header) {
  const bool is_big = header.is_true("BinaryDataByteOrderMSB ElementByteOrderMSB", false);
  StoredArray array{.element = parse_type(header),
                    .byte_order = is_big ? std::endian::big : std::endian::little,
                    .spatial_axes = {1, 2, 3}};
  const auto given =
      static_cast<double>(split_words(header.text("DimSize").substr(0, max_numbers_length)).size());
  const auto rank =
      static_cast<size_t>(header.whole("NDims DimSize", header.numbers("NDims", {given})[0], 1, max_rank));
  constexpr std::string_view channels = "ElementNumberOfChannels";
  array.sizes.push_back(header.whole(channels, header.numbers(channels, {1})[0], 1, max_volume_frames));
  for (const double size : header.numbers("DimSize", std::vector<double>(rank))) {
    array.sizes.push_back(header.whole("DimSize", size, 1, max_header_number));
  }
  if (rank < 3) reject_flat_array({array.sizes.begin() + 1, array.sizes.end()});
  return array;
}

void place_meta_image(const MetaHeader& header, size_t rank, Volume& volume) {
  constexpr std::string_view spacing_names = "ElementSpacing ElementSize";
  constexpr std::string_view origin_names = "Offset Position Origin";
  constexpr std::string_view matrix_names = "TransformMatrix Rotation Orientation";
  if (!header.has(spacing_names) && !header.has(origin_names) && !header.has(matrix_names)) return;
  std::vector<double> identity(rank * rank);
  for (size_t axis = 0; axis < rank; ++axis) identity[axis * rank + axis] = 1;
  const std::vector<double> spacing = header.numbers(spacing_names, std::vector<double>(rank, 1));
  const std::vector<double> origin = header.numbers(origin_names, std::vector<double>(rank, 0));
  const std::vector<double> matrix = header.numbers(matrix_names, identity);

  glm::dmat4 placement(1);
  for (int axis = 0; axis < 3; ++axis) {
    const double* const direction = &matrix[axis * rank];
    placement[axis] = {direction[0], direction[1], direction[2], 0};
  }
  placement[3] = {origin[0], origin[1], origin[2], 1};
  placement *= grid_placement({spacing[0], spacing[1], spacing[2]}, volume.warnings);
  const std::optional<LengthUnit> unit =
      header.has("DistanceUnits") ? find_length_unit(header.text("DistanceUnits")) : std::nullopt;
  place_volume(volume, scaled_world(placement, glm::dvec3(unit ? unit->millimetres : 1)));
  volume.is_lps = true;
  volume.units = "mm";
}

Packing describe_packing(const MetaHeader& header, const StoredArray& array) {
  Packing packing{.encoding = Encoding::raw, .element = array.element, .size = checked_size(array)};
  if (!header.is_true("BinaryData", true)) packing.encoding = Encoding::decimal;
  // The stream finds its own end, so CompressedDataSize, which some writers get wrong, is not needed.
  if (header.is_true("CompressedData", false)) packing.encoding = Encoding::gzip;
  const int64_t skip =
      header.whole("HeaderSize", header.numbers("HeaderSize", {0})[0], -1, max_header_number);
  if (skip > 0) packing.packed_skip = static_cast<uint64_t>(skip);
  if (skip < 0 && packing.encoding == Encoding::raw) packing.byte_skip = -1;
  return packing;
}

bool has_attached_voxels(const MetaHeader& header) {
  return lower_case(header.text("ElementDataFile")) == "local";
}

std::vector<std::string> data_file_names(const MetaHeader& header, Source& source) {
  const std::string& text = header.text("ElementDataFile");
  const std::string lowered = lower_case(text);
  if (lowered != "list" && !lowered.starts_with("list ")) {
    // The step may be left out.
    if (auto names = numbered_names(text)) return *names;
    return numbered_names(text + " 1").value_or(std::vector{text});
  }
  std::vector<std::string> names;
  while (const std::optional<std::string> line = source.read_line()) {
    if (source.position() > max_header_size || names.size() > max_volume_side) {
      refuse("its list of files is past the limit of {} MiB or {} names", max_header_size >> 20,
             max_volume_side);
    }
    if (!trimmed(*line).empty()) names.emplace_back(trimmed(*line));
  }
  return names;
}

}  // namespace

bool is_metaimage(std::string_view head) {
  const std::string text = lower_case(head.substr(0, head.find('\0')));
  return text.find("dimsize") != std::string::npos && text.find("elementtype") != std::string::npos;
}

std::vector<std::string> metaimage_data_files(Source& source) {
  const MetaHeader header(source);
  return has_attached_voxels(header) ? std::vector<std::string>() : data_file_names(header, source);
}

Volume read_metaimage(Source& source, ReadRequest& request) {
  const MetaHeader header(source);
  if (header.has("ObjectType") && lower_case(header.text("ObjectType")) != "image") {
    header.reject("ObjectType", "only images are read");
  }
  StoredArray array = describe_meta_array(header);
  Packing packing = describe_packing(header, array);
  if (packing.is_text()) array.byte_order = std::endian::native;
  Volume volume;
  place_meta_image(header, array.sizes.size() - 1, volume);

  if (has_attached_voxels(header)) {
    // HeaderSize counts from the start of the file.
    packing.packed_skip -= std::min(packing.packed_skip, source.position());
    open_attached_voxels(array, source, packing, request, volume);
  } else {
    open_data_files(array, data_file_names(header, source), source, packing, request, volume);
  }
  if (const double slope = header.numbers("ElementToIntensityFunctionSlope", {1})[0]; slope != 0) {
    volume.slope = slope;
    volume.intercept = header.numbers("ElementToIntensityFunctionOffset", {0})[0];
  }
  choose_component(volume, {.count = array.sizes[0]}, request);
  return volume;
}

}  // namespace isolens
