#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "io/decode/xml.h"
#include "io/formats/tiff/stack.h"

namespace isolens {
namespace {

using Node = pugi::xml_node;

constexpr uint64_t max_planes = 1 << 22;

uint64_t size_along(Node pixels, char axis) {
  return attribute_count(pixels, fmt::format("Size{}", axis), 1, max_volume_side);
}

Node choose_image(Node root, ReadRequest& request, Volume& volume) {
  std::vector<Node> images;
  Alternatives alternatives;
  size_t deepest = 0;
  for (const Node image : children_named(root, "Image")) {
    const Node pixels = child_named(image, "Pixels");
    const std::string name = printable(attribute_text(image, "Name"));
    alternatives.push_back(
        {std::to_string(images.size()),
         fmt::format("{}{}{} x {} x {}", name, name.empty() ? "" : ", ", size_along(pixels, 'X'),
                     size_along(pixels, 'Y'), size_along(pixels, 'Z'))});
    images.push_back(pixels);
    if (size_along(pixels, 'Z') > size_along(images[deepest], 'Z')) deepest = images.size() - 1;
  }
  return images.empty()
             ? Node()
             : images[request.choose_or_warn("series", alternatives, deepest, "images", volume.warnings)];
}

/// Returns the letters of the axes that count the planes, fastest first.
std::string plane_axes(Node pixels) {
  const std::string order = lower_case(attribute_text(pixels, "DimensionOrder"));
  if (!order.starts_with("xy") || !std::ranges::is_permutation(order, std::string_view("xyzct"))) {
    reject_attribute(pixels, "DimensionOrder", "it must be XY and then Z, C and T in some order");
  }
  return order.substr(2);
}

/// Each TiffData gives the pages of a run of planes, in this file or in another.
void assign_pages(Node root, Node pixels, const std::string& axes, TiffStack& stack) {
  constexpr size_t unassigned = SIZE_MAX;
  const uint64_t count = stack.sizes[0] * stack.sizes[1] * stack.sizes[2];
  if (count == 0 || count > max_planes)
    refuse("its {} planes are none, or past the limit of {}", count, max_planes);
  std::vector<Node> runs = children_named(pixels, "TiffData");
  if (runs.empty()) runs.emplace_back();
  stack.planes.assign(count, {.page = unassigned});
  std::map<std::string_view, size_t> files;
  for (const Node run : runs) {
    uint64_t first = 0;
    for (size_t axis = 3; axis-- > 0;) {
      first = first * stack.sizes[axis] +
              attribute_count(run, fmt::format("First{}", axes[axis]), 0, stack.sizes[axis] - 1);
    }
    const uint64_t page = attribute_count(run, "IFD", 0, max_planes);
    const uint64_t length =
        attribute_count(run, "PlaneCount", attribute_text(run, "IFD").empty() ? count : 1, max_planes);
    // A file that was renamed still knows itself by its UUID.
    const Node uuid = child_named(run, "UUID");
    const std::string_view name = attribute_text(uuid, "FileName");
    const bool is_here = name.empty() || trimmed(uuid.child_value()) == attribute_text(root, "UUID");
    if (!is_here && files.emplace(name, files.size() + 1).second) stack.other_files.emplace_back(name);
    for (uint64_t i = 0; i < std::min(length, count - first); ++i) {
      if (stack.planes[first + i].page != unassigned)
        refuse("its OME-XML gives plane {} two pages", first + i + 1);
      stack.planes[first + i] = {is_here ? 0 : files[name], page + i};
    }
  }
  const auto missing = std::ranges::find(stack.planes, unassigned, &TiffStack::Plane::page);
  if (missing != stack.planes.end())
    refuse("its OME-XML gives no page for plane {} of {}", missing - stack.planes.begin() + 1, count);
}

/// A colour is a signed 32-bit number, whose bytes from the top are red, green, blue and alpha.
Channel describe_channel(Node node) {
  Channel channel{.name = printable(attribute_text(node, "Name"))};
  if (const std::optional<int64_t> rgba = to_number<int64_t>(trimmed(attribute_text(node, "Color")))) {
    const auto byte_at = [&](int shift) { return static_cast<uint8_t>(*rgba >> shift); };
    channel.colour = Colour{byte_at(24), byte_at(16), byte_at(8)};
  }
  return channel;
}

void place_ome_stack(Node pixels, Volume& volume) {
  glm::dvec3 spacing(0);
  std::optional<LengthUnit> common;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    spacing[axis] = attribute_numbers(pixels, name, {0})[0];
    const std::string_view unit_name = attribute_text(pixels, name + "Unit");
    const std::optional<LengthUnit> unit = find_length_unit(unit_name.empty() ? "um" : unit_name);
    if (spacing[axis] == 0) continue;
    if (!unit) {
      volume.warnings.push_back(
          fmt::format("its {} is in {}, which is not converted", name, in_quotes(unit_name)));
      continue;
    }
    if (!common) common = unit;
    spacing[axis] *= unit->millimetres / common->millimetres;
  }
  if (spacing == glm::dvec3(0)) return;
  place_volume(volume, grid_placement(spacing, volume.warnings));
  if (common) volume.units = common->symbol;
}

}  // namespace

bool is_ome(std::string_view description) {
  return without_lead_in(description).starts_with('<') &&
         (description.find("<OME") != std::string_view::npos ||
          description.find(":OME") != std::string_view::npos);
}

std::optional<TiffStack> describe_ome_stack(const TiffFile& file, ReadRequest& request, Volume& volume) {
  pugi::xml_document document;
  parse_xml(file.description(), document);
  const Node root = document.document_element();
  const Node pixels = choose_image(root, request, volume);
  if (!pixels) {
    volume.warnings.emplace_back("its OME-XML describes no image, so its pages are taken as slices");
    return std::nullopt;
  }
  const std::string axes = plane_axes(pixels);
  const std::vector<Node> channels = children_named(pixels, "Channel");
  // The colours of one page count as channels.
  const uint64_t samples = channels.empty() ? file.pages()[0].shape.channels
                                            : attribute_count(channels[0], "SamplesPerPixel", 1, UINT16_MAX);
  TiffStack stack{.z_axis = axes.find('z'), .channel_axis = axes.find('c')};
  std::ranges::transform(channels, std::back_inserter(stack.channels), describe_channel);
  for (const char axis : axes) {
    const uint64_t size = size_along(pixels, axis);
    stack.sizes.push_back(axis == 'c' && samples > 0 && size % samples == 0 ? size / samples : size);
  }
  assign_pages(root, pixels, axes, stack);
  stack.ensure_depth(volume.warnings);

  volume.format = "OME-TIFF";
  place_ome_stack(pixels, volume);
  if (stack.z_axis == axes.find('z') && size_along(pixels, 'T') == 1 &&
      channels.size() == size_along(pixels, 'C') &&
      !attribute_text(child_named(pixels, "Channel"), "Name").empty()) {
    for (const Node channel : channels)
      volume.frame_names.push_back(printable(attribute_text(channel, "Name")));
  }
  return stack;
}

}  // namespace isolens
