#include "cli/descriptions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "scene/coordinates.h"
#include "volume/large/pyramid.h"

namespace isolens::cli {

std::string position_text(const Scene& scene, const glm::dvec3& world, int digits) {
  const glm::dvec3 shown = shown_position(scene, world);
  return fmt::format("{:.{}g}, {:.{}g}, {:.{}g}", shown.x, digits, shown.y, digits, shown.z, digits);
}

std::string describe_backend(const OpenedBackend& opened) {
  std::string text = opened.backend->device();
  if (!opened.why_not_cuda.empty()) text += fmt::format(" ({})", opened.why_not_cuda);
  return text;
}

Json sizes_json(std::span<const glm::ivec3> sizes) {
  Json list = Json::array();
  for (const glm::ivec3& dims : sizes) list.push_back({dims.x, dims.y, dims.z});
  return list;
}

std::string sizes_text(std::span<const glm::ivec3> sizes) {
  return fmt::to_string(fmt::join(sizes | std::views::transform(size_text), ", "));
}

std::string resolution_text(const Volume& volume, const kernels::CropBox& crop) {
  if (!volume.is_large() && volume.stored_resolutions.size() < 2) return {};
  std::string text = fmt::format("{}{} ({})", volume.chosen_resolution,
                                 volume.chosen_resolution == 0 ? ", the finest" : "", size_text(volume.dims));
  if (const IndexBox kept = cropped_box(volume.dims, crop); kept.dims != volume.dims)
    text += ", cropped to " + size_text(kept.dims);
  return labelled("Resolution", text);
}

}  // namespace isolens::cli
