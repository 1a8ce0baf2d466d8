#include "render/draw/device_style.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "kernels/shared/shade/pixel.h"
#include "scene/colours/colour_maps.h"
#include "volume/slice_plane.h"

namespace isolens {

using kernels::ColourSource;
using kernels::ramp_steps;
using kernels::Style;

DeviceStyle::DeviceStyle(const std::shared_ptr<kernels::Memory>& memory, LabelCache& labels)
    : memory_(memory), overlays_(memory, labels), block_(memory) {
  // The greys rise in even steps of sRGB, as in the flat views.
  for (int step = 0; step <= ramp_steps; ++step) {
    const float grey = kernels::decode_srgb(static_cast<uint8_t>((255 * step + ramp_steps / 2) / ramp_steps));
    style_.greys.colours[step] = {grey, grey, grey};
  }
}

void DeviceStyle::load_texture(size_t slot, const TextureSource& source) {
  Texture& texture = textures_[slot];
  kernels::Texture& loaded = style_.textures[slot];
  const bool is_whole = source.axis == TextureSource::whole;
  // A whole frame is scaled as it is read, so a new range of colours does not load it again.
  if (is_whole) texture.source.scale = source.scale;
  if (texture.source != source) load_voxels(texture, loaded, source);
  if (!source.volume || !is_whole) return;
  loaded.is_precise = !source.scale.is_identity();
  loaded.voxels.slope = source.volume->slope * source.scale.factor;
  loaded.voxels.intercept = source.scale(source.volume->intercept);
}

void DeviceStyle::load_voxels(Texture& texture, kernels::Texture& loaded, const TextureSource& source) {
  texture.source = {};
  texture.frame = {};
  texture.copy.reset();
  if (!source.volume) return;
  if (source.frame < 0 || source.frame >= source.volume->frames)
    throw std::out_of_range("the volume has no such frame");

  if (!texture.stretch) texture.stretch.emplace(memory_);
  loaded = {.stretch = texture.stretch->load(source.volume->stretch)};
  const auto upload = [&](std::span<const std::byte> bytes) {
    texture.copy.emplace(memory_).upload(bytes);
    loaded.voxels.data = texture.copy->data();
  };
  if (source.axis == TextureSource::whole) {
    texture.frame = source.volume->load_frame(source.frame);
    loaded.voxels = texture.frame.voxels();
    if (!memory_->is_host())
      upload({static_cast<const std::byte*>(loaded.voxels.data), source.volume->bytes_per_frame()});
  } else {
    const SlicePlane plane =
        slice_plane(*source.volume, source.frame, source.axis, source.index, source.scale);
    const glm::ivec2 axes = axes_across(source.axis);
    loaded.stretch = {loaded.stretch.along(axes.x), loaded.stretch.along(axes.y), {}};
    loaded.voxels = {.dims = {plane.size.x, plane.size.y, 1}};
    upload(std::as_bytes(std::span(plane.values)));
  }
  texture.source = source;
}

const Style* DeviceStyle::load(const StyleInputs& inputs, const OcclusionMap& occlusion, size_t skipped) {
  for (size_t slot = 0; slot < textures_.size(); ++slot) load_texture(slot, inputs.textures[slot]);
  style_.overlays = overlays_.load(inputs.overlays, {&inputs.view_to_world, 1}, 0).front();
  if (inputs.colour_sources.empty()) return nullptr;
  for (size_t slot = 0; slot < maps_.size(); ++slot) {
    if (std::exchange(maps_[slot], inputs.maps[slot]) == inputs.maps[slot]) continue;
    for (int step = 0; step <= ramp_steps; ++step)
      style_.maps[slot].colours[step] = map_colour(inputs.maps[slot], 1.0 * step / ramp_steps);
  }

  const size_t first_source = sizeof(Style) + skipped * sizeof(ColourSource);
  std::vector<std::byte> bytes(first_source + inputs.colour_sources.size() * sizeof(ColourSource));
  style_.colour_sources = reinterpret_cast<const ColourSource*>(block_.reserve(bytes.size()) + sizeof(Style));
  style_.has_only_materials = std::ranges::all_of(inputs.colour_sources, [](const ColourSource& source) {
    return source.kind == ColourSource::Kind::material;
  });
  style_.effects = inputs.effects;
  style_.grid = occlusion.grid();
  style_.cells = occlusion.cells();
  std::memcpy(bytes.data(), &style_, sizeof(Style));
  std::memcpy(bytes.data() + first_source, inputs.colour_sources.data(), bytes.size() - first_source);
  block_.upload(bytes);
  return reinterpret_cast<const Style*>(block_.data());
}

}  // namespace isolens
