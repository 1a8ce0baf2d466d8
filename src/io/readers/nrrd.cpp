#include "io/readers/nrrd.h"

#include <format>
#include <functional>
#include <utility>

#include "core/os/large_memory.h"
#include "io/file_names.h"
#include "io/readers/nrrd_data_files.h"
#include "io/readers/nrrd_header.h"
#include "io/readers/nrrd_space.h"
#include "io/stored_array.h"
#include "io/text.h"
#include "io/text_values.h"

namespace isolens {
namespace {

enum class Encoding : uint8_t { raw, gzip, decimal, hex };

constexpr int64_t max_rank = 16;
constexpr int64_t max_skip = int64_t{1} << 44;
/// How much may come before voxels that are to be found at the end of a gzip stream.
constexpr uint64_t max_inflated_lead = 64 << 20;

ElementType parse_type(const NrrdHeader& header) {
  using enum ElementType::Kind;
  static constexpr auto types = std::to_array<std::pair<ElementType, std::string_view>>({
      {{signed_integer, 1}, "int8 int8t signedchar"},
      {{unsigned_integer, 1}, "uint8 uint8t uchar unsignedchar"},
      {{signed_integer, 2}, "int16 int16t short shortint signedshort signedshortint"},
      {{unsigned_integer, 2}, "uint16 uint16t ushort unsignedshort unsignedshortint"},
      {{signed_integer, 4}, "int32 int32t int signedint"},
      {{unsigned_integer, 4}, "uint32 uint32t uint unsignedint"},
      {{signed_integer, 8}, "int64 int64t longlong longlongint signedlonglong signedlonglongint"},
      {{unsigned_integer, 8}, "uint64 uint64t ulonglong unsignedlonglong unsignedlonglongint"},
      {{real, 4}, "float float32"},
      {{real, 8}, "double float64"},
  });
  const std::string name = nrrd_keyword(header.text("type"));
  for (const auto& [element, names] : types) {
    if (is_one_of(name, names)) return element;
  }
  header.reject("type", "it must be one of NRRD's integer types, float or double");
}

Encoding parse_encoding(const NrrdHeader& header) {
  const std::string name = nrrd_keyword(header.text("encoding"));
  if (name == "raw") return Encoding::raw;
  if (is_one_of(name, "gzip gz")) return Encoding::gzip;
  if (is_one_of(name, "ascii text txt")) return Encoding::decimal;
  if (name == "hex") return Encoding::hex;
  header.reject("encoding", "only raw, gzip, ascii and hex are supported");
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

/// How the voxels lie in each file that holds some.
struct Packing {
  Encoding encoding;
  ElementType element;
  int64_t line_skip;
  /// -1 puts the voxels at the end.
  int64_t byte_skip;
  size_t size;

  bool is_text() const { return encoding == Encoding::decimal || encoding == Encoding::hex; }
  uint64_t least_stored_size() const { return encoding == Encoding::decimal ? size / element.size : size; }
};

/// Opens a file afresh, where its data start.
using Opener = std::function<Source()>;

Source open_at_voxels(const Opener& open, const Packing& packing) {
  // Lines are skipped before inflating, and bytes after.
  const auto open_decoded = [&] {
    Source source = open();
    for (int64_t line = 0; line < packing.line_skip; ++line) {
      if (!source.read_line()) throw BadData("the file is truncated: it ends within the lines to skip");
    }
    if (packing.encoding == Encoding::gzip) source.start_gzip();
    return source;
  };
  Source source = open_decoded();
  source.require(packing.least_stored_size(), "the voxels");
  auto skip = static_cast<uint64_t>(packing.byte_skip);
  if (packing.byte_skip < 0) {
    uint64_t length = source.max_remaining();
    if (!source.is_plain_file()) {
      length = open_decoded().skip_up_to(packing.size + max_inflated_lead);
      if (length == packing.size + max_inflated_lead) throw BadData("it inflates far past its declared size");
    }
    skip = std::max<uint64_t>(length, packing.size) - packing.size;
  }
  source.skip(skip, "the byte skip");
  source.require(packing.least_stored_size(), "the voxels");
  return source;
}

void decode(Source& source, const Packing& packing, std::byte* destination, ProgressSpan span,
            std::vector<std::string>& warnings) {
  const std::span voxels(destination, packing.size);
  if (packing.encoding == Encoding::decimal) {
    read_decimal_values(source, packing.element, voxels, span);
  } else if (packing.encoding == Encoding::hex) {
    read_hex_bytes(source, voxels, span);
  } else {
    source.read_voxels_into(voxels, span, warnings);
  }
}

std::unique_ptr<std::byte[]> read_one_file(const Opener& open, const Packing& packing,
                                           std::vector<std::string>& warnings) {
  Source source = open_at_voxels(open, packing);
  require_memory(packing.size);
  if (!packing.is_text()) return source.read_voxels(packing.size, warnings);
  auto voxels = os::allocate_large(packing.size);
  decode(source, packing, voxels.get(), {}, warnings);
  return voxels;
}

std::unique_ptr<std::byte[]> read_detached(const std::vector<std::filesystem::path>& paths, Packing packing,
                                           Progress& progress, std::vector<std::string>& warnings) {
  const auto with_file = [&](size_t file, auto use) {
    const Opener open = [&] {
      Source source(paths[file], progress);
      // Raw voxels may start with gzip's signature by chance, so here the name has a say.
      if (packing.encoding != Encoding::gzip && has_gzip_extension(paths[file]))
        source.start_gzip_if_present();
      return source;
    };
    return in_data_file(in_quotes(paths[file].filename().string()), [&] { return use(open); });
  };
  if (paths.size() == 1)
    return with_file(0, [&](const Opener& open) { return read_one_file(open, packing, warnings); });

  const size_t total = packing.size;
  packing.size /= paths.size();
  for (size_t file = 0; file < paths.size(); ++file) {
    with_file(file, [&](const Opener& open) { open_at_voxels(open, packing); });
  }
  require_memory(total);
  auto voxels = os::allocate_large(total);
  std::vector<std::string> file_warnings;
  for (size_t file = 0; file < paths.size(); ++file) {
    with_file(file, [&](const Opener& open) {
      Source source = open_at_voxels(open, packing);
      const ProgressSpan span{ProgressSpan().at(file, paths.size()),
                              ProgressSpan().at(file + 1, paths.size())};
      decode(source, packing, voxels.get() + file * packing.size, span, file_warnings);
    });
  }
  if (!file_warnings.empty()) {
    warnings.push_back(
        std::format("in {} of its data files: {}", file_warnings.size(), file_warnings.front()));
  }
  return voxels;
}

}  // namespace

bool is_nrrd(std::string_view head) { return lower_case(without_lead_in(head).substr(0, 5)) == "nrrd0"; }

Volume read_nrrd(Source& source) {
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
                        .line_skip = header.whole_number("line skip", 0, 1 << 20),
                        .byte_skip = header.whole_number("byte skip", -1, max_skip),
                        .size = checked_size(array)};
  if (packing.byte_skip < 0 && packing.is_text())
    header.reject("byte skip", "-1 cannot find the start of text");

  std::unique_ptr<std::byte[]> bytes;
  if (header.has("data file")) {
    const auto paths = nrrd_data_files(header, array.sizes, source.path());
    bytes = read_detached(paths, packing, source.progress(), volume.warnings);
  } else {
    if (source.peek(1).empty())
      throw BadData("the file is truncated: it has no voxels, and names no data file");
    const Opener open = [&] {
      Source again(source.path(), source.progress());
      again.start_gzip_if_present();
      again.skip(source.position(), "the header");
      return again;
    };
    bytes = read_one_file(open, packing, volume.warnings);
  }
  adopt_array(array, std::move(bytes), volume, source.progress());
  return volume;
}

}  // namespace isolens
