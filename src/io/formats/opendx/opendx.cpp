#include "io/formats/opendx/opendx.h"

#include <algorithm>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/opendx/header.h"
#include "io/open/arrays/components.h"
#include "io/open/first_views.h"

namespace isolens {
namespace {

/// This much is looked at after the values, which is enough to see what kind of object comes next.
constexpr size_t look_ahead = 1024;

/// z varies fastest. An array with an item for each cell has them at the cells' centres.
StoredArray describe_array(const DxHeader& header, glm::dmat4& placement) {
  const std::vector<uint64_t>& counts = header.counts;
  StoredArray array{.element = header.array.element,
                    .sizes = {header.array.components, counts[2], counts[1], counts[0]},
                    .spatial_axes = {3, 2, 1}};
  if (header.array.encoding.is_binary) array.byte_order = header.array.encoding.byte_order;
  const uint64_t points = checked_size(array) / array.element.size / header.array.components;
  const uint64_t items = header.array.items.value_or(points);
  if (items == points) return array;
  if (items != (counts[0] - 1) * (counts[1] - 1) * (counts[2] - 1))
    refuse("its array has {} items, and its grid {} points", items, points);
  for (const size_t axis : array.spatial_axes) --array.sizes[axis];
  placement[3] = placement * glm::dvec4(0.5, 0.5, 0.5, 1);
  return array;
}

std::unique_ptr<std::byte[]> read_values(const DxHeader& header, size_t size, Source& source,
                                         TextReader& text, std::vector<std::string>& warnings) {
  const DxArray& array = header.array;
  if (source.position() != array.offset) source.seek(array.offset);
  const bool ends_with_values = !header.is_in_data_section || !header.has_more_arrays;
  if (!array.encoding.is_binary) {
    auto bytes = text.values(array.element, size / array.element.size);
    if (ends_with_values) text.check_values_end(warnings);
    return bytes;
  }
  source.require(size, "the voxels");
  require_memory(size);
  auto bytes = os::allocate_large(size);
  source.read_into({bytes.get(), size}, "the voxels", ProgressSpan());
  const std::string next = lower_case(without_lead_in(source.peek(look_ahead)));
  const auto is_next = [&](std::string_view word) { return next.starts_with(word); };
  if (ends_with_values && !next.empty() &&
      std::ranges::none_of(split_words("# attribute object data default end"), is_next))
    warnings.emplace_back("bytes after the voxels were ignored; check the header's counts and type");
  return bytes;
}

}  // namespace

bool is_opendx(std::string_view head) {
  const std::string start = lower_case(head.substr(0, head.find('\0')));
  // OpenDX itself writes the array first.
  return start.find("gridpositions") != std::string::npos ||
         without_lead_in(start).starts_with("object 1 class array");
}

Volume read_opendx(Source& source, ReadRequest& request) {
  TextReader text(source);
  const DxHeader header = read_opendx_header(source, text);
  glm::dmat4 placement = header.placement;
  const StoredArray array = describe_array(header, placement);
  Volume volume;
  auto bytes = read_values(header, checked_size(array), source, text, volume.warnings);
  if (header.has_more_arrays ||
      lower_case(source.peek(look_ahead)).find("class array") != std::string::npos) {
    volume.warnings.emplace_back("it holds more than one array, and only the first is read");
  } else {
    source.finish();
  }
  adopt_array(array, std::move(bytes), volume, source.progress());
  place_volume(volume, placement);
  volume.suggested_view = molecular_view;
  choose_component(volume, {.count = array.sizes[0], .prefers_magnitude = true}, request);
  return volume;
}

}  // namespace isolens
