#include "io/writers/ome_metadata.h"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <map>
#include <nlohmann/json.hpp>

namespace isolens {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json axes_of(const VolumeInfo& volume) {
  const std::map<std::string, std::string> long_names{
      {"m", "meter"},      {"cm", "centimeter"}, {"mm", "millimeter"}, {"um", "micrometer"},
      {"nm", "nanometer"}, {"pm", "picometer"},  {"km", "kilometer"},  {"in", "inch"}};
  Json axes{{{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}}};
  for (const char* name : {"z", "y", "x"}) {
    axes.push_back({{"name", name}, {"type", "space"}});
    if (!volume.units.empty())
      axes.back()["unit"] = long_names.contains(volume.units) ? long_names.at(volume.units) : volume.units;
  }
  return axes;
}

Json dataset_of(const VolumeInfo& volume, size_t number, const glm::ivec3& shift) {
  Json scale{1.0, 1.0};
  Json translation{0.0, 0.0};
  for (int axis = 2; axis >= 0; --axis) {
    const double spacing = glm::length(volume.index_to_world[axis]);
    const double size = std::ldexp(1, shift[axis]);
    scale.push_back(spacing * size);
    translation.push_back((is_plainly_placed(volume) ? volume.index_to_world[3][axis] : 0) +
                          spacing * (size - 1) / 2);
  }
  return {{"path", std::to_string(number)},
          {"coordinateTransformations",
           {{{"type", "scale"}, {"scale", scale}}, {{"type", "translation"}, {"translation", translation}}}}};
}

Json channels_of(const Volume& volume) {
  Json channels;
  for (int number = 0; number < volume.channel_count(); ++number) {
    const Channel& channel = volume.channels[number];
    const Colour colour = channel.colour.value_or(Colour{255, 255, 255});
    const Statistics values = volume.statistics(volume.frame_at(0, number));
    channels.push_back(
        {{"label", channel.name},
         {"color", fmt::format("{:02X}{:02X}{:02X}", colour.red, colour.green, colour.blue)},
         {"window", {{"min", values.min}, {"max", values.max}, {"start", values.min}, {"end", values.max}}}});
  }
  return channels;
}

Json labels_of(const VolumeInfo& volume) {
  Json labels{{"version", "0.4"}};
  for (const auto& [label, look] : volume.segments.empty() ? volume.label_table : volume.segments) {
    if (label.layer > 0) continue;
    if (look.colour)
      labels["colors"].push_back({{"label-value", label.id},
                                  {"rgba", {look.colour->red, look.colour->green, look.colour->blue, 255}}});
    if (!look.name.empty()) labels["properties"].push_back({{"label-value", label.id}, {"name", look.name}});
  }
  return labels;
}

}  // namespace

bool is_plainly_placed(const VolumeInfo& volume) {
  for (int axis = 0; axis < 3; ++axis) {
    if (volume.index_to_world[axis][axis] != glm::length(volume.index_to_world[axis])) return false;
    if (volume.index_to_world[axis][(axis + 1) % 3] != 0 || volume.index_to_world[axis][(axis + 2) % 3] != 0)
      return false;
  }
  return true;
}

std::string ome_attributes(const Volume& volume, std::span<const PyramidLevel> levels, bool holds_labels) {
  Json datasets;
  for (const PyramidLevel& level : levels)
    datasets.push_back(dataset_of(volume, datasets.size(), level.shift));
  Json attributes;
  attributes["multiscales"].push_back({{"version", "0.4"},
                                       {"name", volume.name},
                                       {"axes", axes_of(volume)},
                                       {"datasets", datasets},
                                       {"type", holds_labels ? "mode" : "mean"}});
  if (holds_labels) attributes["image-label"] = labels_of(volume);
  if (std::ranges::any_of(volume.channels, [](const Channel& channel) { return channel != Channel(); }))
    attributes["omero"]["channels"] = channels_of(volume);
  if (is_plainly_placed(volume) && !volume.is_lps) return text_of(attributes);
  for (int place = 0; place < 12; ++place)
    attributes["isolens"]["index_to_world"].push_back(volume.index_to_world[place % 4][place / 4]);
  if (volume.is_lps) attributes["isolens"]["patient_axes"] = "lps";
  return text_of(attributes);
}

std::string zarr_array_description(const VolumeInfo& volume, const glm::ivec3& dims,
                                   const glm::ivec3& chunk) {
  const size_t size = kernels::size_of(volume.type);
  const bool is_signed =
      volume.type == ScalarType::i8 || volume.type == ScalarType::i16 || volume.type == ScalarType::i32;
  const char whole_kind = is_signed ? 'i' : 'u';
  return text_of({{"zarr_format", 2},
                  {"shape", {volume.time_steps(), volume.channel_count(), dims.z, dims.y, dims.x}},
                  {"chunks", {1, 1, chunk.z, chunk.y, chunk.x}},
                  {"dtype", fmt::format("{}{}{}", size == 1 ? '|' : '<',
                                        is_integer(volume.type) ? whole_kind : 'f', size)},
                  {"compressor",
                   {{"id", "blosc"},
                    {"cname", written_compressor},
                    {"clevel", written_compression_level},
                    {"shuffle", 1},
                    {"blocksize", 0}}},
                  {"fill_value", 0},
                  {"order", "C"},
                  {"filters", nullptr},
                  {"dimension_separator", "/"}});
}

}  // namespace isolens
