#include "io/formats/numpy/npy.h"

#include <algorithm>

#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/open_array.h"

namespace isolens {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t max_header_size = 1 << 20;
constexpr size_t max_rank = 64;

/// Returns the header's Python dictionary from the start of one value on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const size_t start = dictionary.find(quote + std::string(key) + quote);
    if (start == std::string_view::npos) continue;
    const std::string_view rest = trimmed(dictionary.substr(start + key.size() + 2));
    if (rest.starts_with(':')) return trimmed(rest.substr(1));
  }
  refuse("its header has no '{}'", key);
}

void parse_type(std::string_view value, StoredArray& array) {
  if (!value.starts_with('\'') && !value.starts_with('"')) {
    throw BadData("it holds records with named fields, not plain numbers");
  }
  const std::string_view description = value.substr(1, value.find(value.front(), 1) - 1);
  std::string_view code = description;
  if (code.starts_with('>')) array.byte_order = std::endian::big;
  if (code.starts_with('<')) array.byte_order = std::endian::little;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const std::optional<ElementType> element = element_of_type_code(code);
  if (!element) {
    refuse("its dtype, {}, is not supported: it must be bool, an integer or a float of up to 64 bits",
           in_quotes(description));
  }
  array.element = *element;
}

/// The slowest axis comes first, as NumPy shows it.
std::vector<uint64_t> parse_shape(std::string_view value) {
  const size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos) throw BadData("its shape is not a tuple");
  std::vector<uint64_t> shape;
  // Python 2 wrote 64L for a long.
  for (const std::string_view word : split_words(value.substr(1, end - 1), " \t,L")) {
    const std::optional<uint64_t> size = to_number<uint64_t>(word);
    if (!size || shape.size() == max_rank) {
      refuse("its shape, {}, is not valid", in_quotes(value.substr(0, end + 1)));
    }
    shape.push_back(*size);
  }
  // A batch or a channel of one is no axis of the volume.
  if (shape.size() > 3) std::erase(shape, 1);
  return shape;
}

}  // namespace

bool is_npy(std::string_view head) { return head.starts_with(magic); }

StoredArray read_npy_header(Source& source) {
  const std::string start = source.read_text(magic.size() + 2, "the header");
  if (!is_npy(start)) throw BadData("it is not a NumPy array");
  const int version = static_cast<unsigned char>(start[magic.size()]);
  if (version < 1 || version > 3) refuse("version {} of .npy is not supported", version);
  const std::string length = source.read_text(version == 1 ? 2 : 4, "the header's length");
  const size_t size = version == 1 ? load_number<uint16_t>(length, std::endian::little)
                                   : load_number<uint32_t>(length, std::endian::little);
  if (size > max_header_size) refuse("its header of {} bytes is past the limit of 1 MiB", size);
  const std::string dictionary = source.read_text(size, "the header");

  StoredArray array;
  parse_type(value_of(dictionary, "descr"), array);
  array.sizes = parse_shape(value_of(dictionary, "shape"));
  const std::string_view fortran_order = value_of(dictionary, "fortran_order");
  if (fortran_order.starts_with("False")) {
    std::ranges::reverse(array.sizes);
  } else if (!fortran_order.starts_with("True")) {
    throw BadData("its fortran_order is neither True nor False");
  } else if (const size_t rank = array.sizes.size(); rank >= 3) {
    array.spatial_axes = {rank - 1, rank - 2, rank - 3};
    array.reverse_frame_axes = true;
  }
  return array;
}

Volume read_npy(Source& source, ReadRequest& request) {
  Volume volume;
  StoredArray array = read_npy_header(source);
  const Components components = choose_axes(array, array.reverse_frame_axes, request, volume.warnings);
  open_array(array, source, request, volume);
  choose_component(volume, components, request);
  return volume;
}

}  // namespace isolens
