#include "io/formats/raw.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/open_array.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"

namespace isolens {
namespace {

using Sizes = std::vector<uint64_t>;

/// This is as large as a volume may be, so that adding the two cannot overflow.
constexpr uint64_t max_header_bytes = uint64_t{1} << 44;

/// Returns nothing unless the text is three or four numbers.
Sizes parse_sizes(std::string_view text) {
  Sizes sizes;
  for (const std::string_view word : split_words(text, "xX, "))
    sizes.push_back(to_number<uint64_t>(word).value_or(0));
  return (sizes.size() == 3 || sizes.size() == 4) && std::ranges::count(sizes, 0) == 0 ? sizes : Sizes();
}

struct Layout {
  Sizes sizes;
  std::optional<ElementType> element;
  std::endian byte_order = std::endian::little;
  uint64_t header_bytes = 0;
};

Layout layout_in_name(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  Layout layout;
  for (const std::string_view word : split_words(name, "_-. ()")) {
    if (const std::optional<ElementType> element = parse_type_flag(word)) layout.element = element;
    if (is_one_of(word, "bigendian msb")) layout.byte_order = std::endian::big;
  }
  for (size_t first = 0; (first = name.find_first_of("0123456789", first)) != std::string::npos;) {
    const size_t end = name.find_first_not_of("0123456789x", first);
    // In "0.5x1x1" the numbers are spacings.
    const bool is_fraction =
        first > 1 && name[first - 1] == '.' && name[first - 2] >= '0' && name[first - 2] <= '9';
    if (layout.sizes.empty() && !is_fraction)
      layout.sizes = parse_sizes(std::string_view(name).substr(first, end - first));
    first = end;
  }
  return layout;
}

void apply_flags(Layout& layout, ReadRequest& request) {
  if (const auto text = request.take("dims")) {
    layout.sizes = parse_sizes(*text);
    if (layout.sizes.empty())
      request.reject("dims", "it must be three or four whole numbers, as in 256x256x128");
  }
  if (const auto text = request.take("type")) {
    layout.element = parse_type_flag(*text);
    if (!layout.element) request.reject("type", "it must be such as uint8, int16 or float32");
  }
  if (const auto text = request.take("endian")) {
    if (!is_one_of(lower_case(*text), "little big")) request.reject("endian", "it must be little or big");
    layout.byte_order = lower_case(*text) == "big" ? std::endian::big : std::endian::little;
  }
  if (const auto text = request.take("header-bytes")) {
    layout.header_bytes = to_number<uint64_t>(*text).value_or(UINT64_MAX);
    if (layout.header_bytes > max_header_bytes)
      request.reject("header-bytes", "it must be a whole number of bytes");
  }
}

/// Tries the commonest type of each size.
std::optional<ElementType> type_that_fills(uint64_t count, uint64_t bytes) {
  for (const char* const name : {"uint8", "uint16", "float32", "float64"}) {
    if (count * find_element_type(name)->size == bytes) return find_element_type(name);
  }
  return std::nullopt;
}

/// A compressed file is measured by inflating it, though no further than `limit`.
uint64_t length_of(Source& source, uint64_t limit) {
  if (source.is_plain_file()) return source.max_remaining();
  const uint64_t length = source.skip_up_to(limit);
  source.seek(0);
  return length;
}

[[noreturn]] void ask(Layout layout, Source& source, const ReadRequest& request, std::string cause) {
  // The question should come at once, so a compressed file is inflated only this far.
  constexpr uint64_t max_measured = 128 << 20;
  const uint64_t length = length_of(source, max_measured);
  const bool is_known = source.is_plain_file() || length < max_measured;
  for (uint64_t size = 1; size <= 8 && layout.sizes.empty() && is_known; size *= 2) {
    const auto side =
        static_cast<uint64_t>(std::round(std::cbrt(static_cast<double>(length) / static_cast<double>(size))));
    if (side < 2 || side * side * side * size != length) continue;
    layout.sizes = {side, side, side};
    layout.element = type_that_fills(side * side * side, length);
    cause += fmt::format("; its length would suit --dims {} --type {}", shape_text(layout.sizes),
                         element_name(*layout.element));
  }
  for (const char* const extension : {".mhd", ".nhdr"}) {
    const std::filesystem::path header = without_gzip_extension(source.path()).replace_extension(extension);
    if (path_exists(header)) cause += fmt::format("; or open {}", in_quotes(header.filename().string()));
  }
  ReadOptions guesses{{"type", element_name(layout.element.value_or(ElementType()))},
                      {"endian", layout.byte_order == std::endian::big ? "big" : "little"},
                      {"header-bytes", std::to_string(layout.header_bytes)}};
  if (!layout.sizes.empty()) guesses["dims"] = shape_text(layout.sizes);
  throw ReadFlagsNeeded(request.input(), cause,
                        {{"dims", "type", "endian", "header-bytes"}, guesses, is_known ? length : 0});
}

}  // namespace

std::optional<ElementType> parse_type_flag(std::string_view text) {
  static constexpr auto other_names = std::to_array<TypeAliases>({
      {"uint8", "u8 uchar ubyte 8bit"},
      {"int8", "i8"},
      {"uint16", "u16 ushort"},
      {"int16", "i16 short"},
      {"uint32", "u32"},
      {"int32", "i32"},
      {"float16", "f16"},
      {"float32", "f32 float"},
      {"float64", "f64 double"},
  });
  if (const auto element = find_aliased_type(other_names, lower_case(text))) return element;
  return find_element_type(text);
}

bool must_be_raw(const Source& source, const ReadRequest& request) {
  if (request.has("dims")) return true;
  const Layout layout = layout_in_name(source.path());
  if (layout.sizes.empty() || lower_case(source.path().extension().string()) != ".raw") return false;
  uint64_t count = 1;
  for (const uint64_t size : layout.sizes) count *= size;
  return type_that_fills(count, source.max_remaining()).has_value();
}

bool has_sizes_in_name(const std::filesystem::path& path) { return !layout_in_name(path).sizes.empty(); }

Volume read_raw(Source& source, ReadRequest& request) {
  Layout layout = layout_in_name(source.path());
  apply_flags(layout, request);
  if (layout.sizes.empty())
    ask(layout, source, request, "raw voxels do not say their size: give --dims and --type");
  const uint64_t count = checked_size({.sizes = layout.sizes});
  const std::string shape = shape_text(layout.sizes);

  Volume volume;
  if (!layout.element) {
    const uint64_t length = length_of(source, layout.header_bytes + 8 * count + 1);
    layout.element = type_that_fills(count, length - layout.header_bytes);
    if (!layout.element) {
      ask(layout, source, request,
          fmt::format("its {} bytes suit {} voxels of no type: give --dims and --type", length, shape));
    }
    if (layout.element->size > 1) {
      volume.warnings.push_back(fmt::format("its length suggests {}; --type and --endian say otherwise",
                                            element_name(*layout.element)));
    }
  }
  StoredArray array{.element = *layout.element, .byte_order = layout.byte_order, .sizes = layout.sizes};
  // Wrong sizes would shear the voxels into noise, so the length must be exact.
  const uint64_t needed = layout.header_bytes + checked_size(array);
  if (const uint64_t length = length_of(source, needed + 1); length != needed) {
    ask(layout, source, request,
        fmt::format(
            "it is {} than the {} bytes that {} voxels of {} take: check --dims, --type and --header-bytes",
            length < needed ? fmt::format("truncated, or {} bytes shorter", needed - length) : "longer",
            needed, shape, element_name(array.element)));
  }
  request.resolve("dims", shape);
  request.resolve("type", element_name(array.element));
  const Components components = choose_axes(array, false, request, volume.warnings);
  source.skip(layout.header_bytes, "the header");
  open_array(array, source, request, volume);
  choose_component(volume, components, request);
  return volume;
}

}  // namespace isolens
