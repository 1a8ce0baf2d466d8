#include "io/formats/zarr/array_layout.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens::zarr {
namespace {

constexpr size_t most_axes = 8;
constexpr uint64_t largest_chunk_bytes = uint64_t{1} << 30;
constexpr uint64_t least_usual_chunk_bytes = 1024;
constexpr uint64_t most_tiny_chunks = 1 << 22;
constexpr uint64_t most_chunks_in_a_shard = 1 << 21;

Extent extent_of(const JsonNode& list, uint64_t least, std::optional<size_t> rank) {
  Extent extent;
  for (const JsonNode& size : list.list()) extent.push_back(size.count(least, uint64_t{1} << 40));
  if (rank ? extent.size() != *rank : extent.size() > most_axes)
    list.reject(rank ? "a size for each axis" : "at most 8 axes");
  return extent;
}

/// Takes NumPy's short names, such as "<u2".
void take_type_code(const JsonNode& node, ArrayLayout& layout) {
  const std::string code = node.json().is_string() ? node.text() : "";
  const std::optional<ElementType> element =
      code.empty() ? std::nullopt : element_of_type_code(code.substr(1));
  if (!element) node.reject("a type of plain numbers");
  layout.element = *element;
  layout.byte_order = code[0] == '>' ? std::endian::big : std::endian::little;
}

template <class Number>
std::vector<std::byte> bytes_of_number(Number number) {
  const auto bytes = std::as_bytes(std::span(&number, 1));
  return {bytes.begin(), bytes.end()};
}

double real_fill(const JsonNode& node) {
  if (node.json() == "NaN") return NAN;
  if (node.json() == "Infinity" || node.json() == "-Infinity")
    return node.json() == "Infinity" ? HUGE_VAL : -HUGE_VAL;
  return node.number();
}

std::vector<std::byte> fill_of(const std::optional<JsonNode>& node, ElementType element) {
  if (!node || node->json() == false) return std::vector<std::byte>(element.size);
  if (node->json().is_string() && node->text().starts_with("0x")) {
    const std::string text = node->text();
    uint64_t bits = 0;
    if (std::from_chars(&text[2], std::to_address(text.end()), bits, 16).ptr != std::to_address(text.end()))
      node->reject("hexadecimal digits");
    return with_element_type({.size = element.size},
                             [&]<class Bits>(Bits) { return bytes_of_number(static_cast<Bits>(bits)); });
  }
  if (element == ElementType{ElementType::Kind::real, 2})
    return bytes_of_number(kernels::to_half(static_cast<float>(real_fill(*node))));
  return with_element_type(element, [&]<class Number>(Number) {
    if constexpr (std::is_floating_point_v<Number>) {
      return bytes_of_number(static_cast<Number>(real_fill(*node)));
    } else {
      const JsonNode::Json& json = node->json();
      if (json == true) return bytes_of_number(Number{1});
      // Some writers give a whole number as 0.0.
      const bool is_small_whole = json.is_number_float() && node->number() == std::trunc(node->number()) &&
                                  std::abs(node->number()) < 0x1p53;
      const bool fits = json.is_number_unsigned() ? std::in_range<Number>(json.get<uint64_t>())
                                                  : (json.is_number_integer() || is_small_whole) &&
                                                        std::in_range<Number>(json.get<int64_t>());
      if (!fits) node->reject("a value of the array's type");
      return bytes_of_number(json.get<Number>());
    }
  });
}

void add_codec(const std::string& name, std::vector<Codec>& codecs) {
  // zarr-python gives the codecs that it takes from numcodecs this prefix.
  constexpr std::string_view prefix = "numcodecs.";
  const std::optional<Codec> codec =
      find_codec(std::string_view(name).substr(name.starts_with(prefix) ? prefix.size() : 0));
  if (!codec)
    refuse("the codec {} is not supported; those that are, are blosc, zstd, gzip, zlib, lz4 and crc32c",
           in_quotes(name));
  codecs.push_back(*codec);
  if (std::ssize(codecs) - std::ranges::count(codecs, Codec::crc32c) > 1)
    throw BadData("chunks that are compressed twice are not supported");
}

std::string separators_of(const std::optional<JsonNode>& node, const char* usual) {
  if (node && node->text() != "/" && node->text() != ".") node->reject("'/' or '.'");
  return node ? node->text() : usual;
}

void read_version_2(const JsonNode& top, ArrayLayout& layout) {
  take_type_code(top.at("dtype"), layout);
  layout.file = layout.chunk = extent_of(top.at("chunks"), 1, layout.shape.size());
  const JsonNode order = top.at("order");
  if (order.text() != "C" && order.text() != "F") order.reject("'C' or 'F'");
  if (order.text() == "F") std::ranges::reverse(layout.order);
  if (const auto filters = top.find("filters"); filters && !filters->list().empty())
    refuse("the filter {} is not supported", in_quotes(filters->list().front().at("id").text()));
  if (const auto compressor = top.find("compressor")) add_codec(compressor->at("id").text(), layout.codecs);
  // Early writers of OME-Zarr put chunks in nested folders, and did not say so.
  layout.separators = separators_of(top.find("dimension_separator"), "./");
}

/// An extension with no settings may be given by its name alone.
std::string name_of_extension(const JsonNode& node) {
  return (node.json().is_string() ? node : node.at("name")).text();
}

std::optional<JsonNode> setting_of(const JsonNode& extension, const std::string& key) {
  const auto settings = extension.find("configuration");
  return settings ? settings->find(key) : std::nullopt;
}

std::endian byte_order_of(const JsonNode& bytes_codec) {
  const auto endian = setting_of(bytes_codec, "endian");
  if (endian && endian->text() != "big" && endian->text() != "little") endian->reject("'little' or 'big'");
  return endian && endian->text() == "big" ? std::endian::big : std::endian::little;
}

void transpose_order(const JsonNode& permutation, std::vector<size_t>& order) {
  const Extent places = extent_of(permutation, 0, order.size());
  if (!std::ranges::is_permutation(places, order)) permutation.reject("each axis once");
  const std::vector<size_t> before = order;
  std::ranges::transform(places, order.begin(), [&](uint64_t place) { return before[place]; });
}

ShardIndex shard_index_of(const JsonNode& settings) {
  ShardIndex index;
  const auto location = settings.find("index_location");
  if (location && location->text() != "start" && location->text() != "end")
    location->reject("'start' or 'end'");
  index.is_at_start = location && location->text() == "start";
  for (const JsonNode& codec : settings.at("index_codecs").filled_list()) {
    const std::string name = name_of_extension(codec);
    if (name != "bytes" && name != "crc32c") codec.reject("bytes or crc32c");
    if (name == "bytes") index.byte_order = byte_order_of(codec);
    if (name == "crc32c") index.codecs.push_back(Codec::crc32c);
  }
  return index;
}

void read_codecs(const JsonNode& list, ArrayLayout& layout) {
  const std::vector<JsonNode> codecs = list.filled_list();
  for (const JsonNode& codec : codecs) {
    const std::string name = name_of_extension(codec);
    if (name == "sharding_indexed") {
      if (layout.shard_index || codecs.size() > 1)
        throw BadData("shards are not supported within shards, or beside other codecs");
      const JsonNode settings = codec.at("configuration");
      layout.chunk = extent_of(settings.at("chunk_shape"), 1, layout.shape.size());
      layout.shard_index = shard_index_of(settings);
      read_codecs(settings.at("codecs"), layout);
    } else if (name == "transpose") {
      transpose_order(codec.at("configuration").at("order"), layout.order);
    } else if (name == "bytes") {
      layout.byte_order = byte_order_of(codec);
    } else {
      add_codec(name, layout.codecs);
    }
  }
}

void read_version_3(const JsonNode& top, ArrayLayout& layout) {
  const std::string type = name_of_extension(top.at("data_type"));
  const std::optional<ElementType> element = find_element_type(type == "bool" ? "uint8" : type);
  if (!element) top.at("data_type").reject("a type of plain numbers");
  layout.element = *element;
  const JsonNode grid = top.at("chunk_grid");
  if (name_of_extension(grid) != "regular") grid.reject("a regular grid");
  layout.file = layout.chunk = extent_of(grid.at("configuration").at("chunk_shape"), 1, layout.shape.size());
  const JsonNode keys = top.at("chunk_key_encoding");
  const bool is_default = name_of_extension(keys) == "default";
  if (!is_default && name_of_extension(keys) != "v2") keys.reject("'default' or 'v2'");
  layout.separators = separators_of(setting_of(keys, "separator"), is_default ? "/" : ".");
  if (is_default) layout.key_prefix = "c" + layout.separators;
  if (const auto transformers = top.find("storage_transformers");
      transformers && !transformers->list().empty())
    transformers->reject("none");
  read_codecs(top.at("codecs"), layout);
}

void check_sizes(const ArrayLayout& layout) {
  // Doubles do not overflow here.
  auto bytes = static_cast<double>(layout.element.size);
  double chunks = 1;
  double all_bytes = bytes;
  for (size_t axis = 0; axis < layout.shape.size(); ++axis) {
    if (layout.file[axis] % layout.chunk[axis] != 0)
      throw BadData("its shards do not hold a whole number of chunks");
    bytes *= static_cast<double>(layout.chunk[axis]);
    all_bytes *= static_cast<double>(layout.shape[axis]);
    chunks *= static_cast<double>(layout.file[axis]) / static_cast<double>(layout.chunk[axis]);
  }
  if (bytes > largest_chunk_bytes)
    refuse("its chunks of {} are past the limit of 1 GiB", shape_text(layout.chunk));
  if (bytes < least_usual_chunk_bytes && all_bytes / bytes > most_tiny_chunks)
    refuse("its chunks of {} are too small for its size, so a picture would take millions of reads",
           shape_text(layout.chunk));
  if (chunks > most_chunks_in_a_shard)
    refuse("its shards are past the limit of {} chunks", most_chunks_in_a_shard);
}

}  // namespace

uint64_t product_of(const Extent& extent) {
  return std::accumulate(extent.begin(), extent.end(), uint64_t{1}, std::multiplies());
}

size_t ArrayLayout::chunk_bytes() const { return product_of(chunk) * element.size; }

std::string ArrayLayout::key_of(const Extent& place, char separator) const {
  std::string name = key_prefix;
  for (size_t axis = 0; axis < place.size(); ++axis)
    name += (axis > 0 ? std::string(1, separator) : "") + std::to_string(place[axis]);
  return joined_key(key, name);
}

uint64_t most_stored_bytes(const ArrayLayout& layout) {
  constexpr size_t longest_header = 4096;
  return layout.chunk_bytes() + layout.chunk_bytes() / 8 + longest_header;
}

ArrayLayout layout_of(const Node& array) {
  return within(in_quotes(array.file), [&] {
    const JsonNode top(array.description, "");
    ArrayLayout layout{.key = array.key, .shape = extent_of(top.at("shape"), 0, std::nullopt)};
    layout.order.resize(layout.shape.size());
    std::iota(layout.order.begin(), layout.order.end(), 0);
    (array.version == 2 ? read_version_2 : read_version_3)(top, layout);
    layout.fill = fill_of(top.find("fill_value"), layout.element);
    check_sizes(layout);
    // xarray has the names of version 2 among the attributes.
    const auto names = array.version == 3 ? top.find("dimension_names")
                                          : JsonNode(array.attributes, "").find("_ARRAY_DIMENSIONS");
    for (const JsonNode& name : names ? names->list() : std::vector<JsonNode>())
      layout.axis_names.push_back(name.json().is_string() ? name.json().get<std::string>() : "");
    if (layout.axis_names.size() != layout.shape.size()) layout.axis_names.clear();
    return layout;
  });
}

}  // namespace isolens::zarr
