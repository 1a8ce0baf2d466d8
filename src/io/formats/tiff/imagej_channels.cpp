// ImageJ keeps lookup tables and slice labels as blocks in a tag of its own. They are only ornaments, so
// whatever is malformed there is passed over.
#include <algorithm>
#include <filesystem>
#include <span>

#include "io/decode/byte_order.h"
#include "io/decode/text.h"
#include "io/formats/tiff/stack.h"

namespace isolens {
namespace {

using Blocks = std::span<const std::string>;

/// The first block has a signature, and then a kind and a count for each run of blocks. Kinds are four
/// letters that are stored as one number.
Blocks blocks_of_kind(const TiffFile& file, std::string_view kind) {
  constexpr size_t word = sizeof(uint32_t);
  if (file.imagej_blocks().empty()) return {};
  const std::string_view list = file.imagej_blocks().front();
  const auto number_at = [&](size_t place) {
    return load_number<uint32_t>(list.substr(place), file.byte_order());
  };
  const auto code_of = [](std::string_view letters) {
    return load_number<uint32_t>(letters, std::endian::big);
  };
  if (list.size() < word || number_at(0) != code_of("IJIJ")) return {};
  Blocks rest = Blocks(file.imagej_blocks()).subspan(1);
  for (size_t place = word; place + 2 * word <= list.size(); place += 2 * word) {
    const size_t count = number_at(place + word);
    if (count > rest.size()) break;
    if (number_at(place) == code_of(kind)) return rest.first(count);
    rest = rest.subspan(count);
  }
  return {};
}

/// A table has 256 reds, then the greens and then the blues. The channel's colour is its last entry.
std::optional<Colour> colour_of(std::string_view table) {
  constexpr size_t entries = 256;
  if (table.size() != 3 * entries) return std::nullopt;
  const auto last = [&](size_t part) { return static_cast<uint8_t>(table[(part + 1) * entries - 1]); };
  return Colour{last(0), last(1), last(2)};
}

/// A label is UTF-16, and only its first line is a name.
std::string name_of(std::string_view label, std::endian order) {
  std::u16string units;
  for (; label.size() >= sizeof(char16_t); label.remove_prefix(sizeof(char16_t)))
    units += load_number<char16_t>(label, order);
  try {
    // The standard library converts between Unicode's encodings only for paths.
    const std::u8string name = std::filesystem::path(units.substr(0, units.find(u'\n'))).u8string();
    return printable(trimmed(std::string(name.begin(), name.end())));
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace

std::vector<Channel> read_imagej_channels(const TiffFile& file, size_t count) {
  std::vector<Channel> channels(count);
  if (const Blocks tables = blocks_of_kind(file, "luts"); tables.size() == count) {
    for (size_t channel = 0; channel < count; ++channel)
      channels[channel].colour = colour_of(tables[channel]);
  }
  // Labels name the channels only if they repeat for every slice. Others tell of a slice's place.
  const Blocks labels = blocks_of_kind(file, "labl");
  if (count > 1 && labels.size() >= count &&
      std::equal(labels.begin() + static_cast<ptrdiff_t>(count), labels.end(), labels.begin())) {
    for (size_t channel = 0; channel < count; ++channel)
      channels[channel].name = name_of(labels[channel], file.byte_order());
  }
  return channels;
}

}  // namespace isolens
