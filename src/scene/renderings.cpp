#include "scene/renderings.h"

#include <algorithm>

#include "scene/colours/transfer_presets.h"

namespace isolens {

bool has_channels_to_blend(const VolumeInfo& volume) {
  return volume.channel_count() > 1 && volume.channel_count() <= kernels::max_volumes &&
         (volume.is_microscopy() || volume.channels.front().colour);
}

std::vector<VolumeRendering> renderings_like(const Volume& volume, const VolumeRendering& model) {
  std::vector<VolumeRendering> renderings;
  const auto add = [&](int frame) {
    VolumeRendering& added = renderings.emplace_back(model);
    added.id = ItemId::none;
    added.frame = frame;
    added.transfer = TransferPresets(volume, frame).transfer(TransferPreset::automatic, model.mode);
  };
  if (!has_channels_to_blend(volume)) {
    add(model.frame);
    return renderings;
  }
  for (int channel = 0; channel < volume.channel_count(); ++channel) {
    if (volume.channels[channel].name != "alpha")
      add(volume.frame_at(volume.frame_id(model.frame).time, channel));
  }
  return renderings;
}

std::string channel_title(const VolumeInfo& volume, int channel) {
  const std::string& name = volume.channels.at(channel).name;
  return name.empty() ? "Channel " + std::to_string(channel + 1) : name;
}

void choose_missing_transfers(Scene& scene) {
  for (VolumeRendering& rendering : scene.renderings()) {
    if (!rendering.transfer.empty() || scene.sources.empty()) continue;
    const TransferPresets presets(*scene.volume(rendering.source), rendering.frame);
    rendering.transfer = rendering.source == scene.renderings().front().source
                             ? presets.transfer(TransferPreset::automatic, rendering.mode)
                             : presets.overlay(rendering.mode);
  }
}

bool shows_channels(const Scene& scene, SourceId source) {
  const auto first = std::ranges::find(scene.renderings(), source, &VolumeRendering::source);
  if (first == scene.renderings().end()) return false;
  const Volume& volume = *scene.volume(source);
  return std::ranges::any_of(scene.renderings(), [&](const VolumeRendering& other) {
    return other.source == source &&
           volume.frame_id(other.frame).channel != volume.frame_id(first->frame).channel;
  });
}

bool slices_show_channels(const Scene& scene) {
  const SourceId source = scene.slices().source;
  return shows_channels(scene, source) &&
         std::ranges::any_of(scene.renderings(), [&](const VolumeRendering& rendering) {
           return rendering.source == source && rendering.visible;
         });
}

int series_length(const Scene& scene, SourceId source) {
  const Volume& volume = *scene.volume(source);
  // A label map shows all of its layers at once.
  if (volume.has_label_layers && !has_surface_of(scene, source)) return 1;
  return shows_channels(scene, source) ? volume.time_steps() : volume.frames;
}

int place_in_series(const Scene& scene, SourceId source, int frame) {
  return shows_channels(scene, source) ? scene.volume(source)->frame_id(frame).time : frame;
}

int frame_at_place(const Scene& scene, SourceId source, int frame, int place) {
  const Volume& volume = *scene.volume(source);
  return shows_channels(scene, source) ? volume.frame_at(place, volume.frame_id(frame).channel) : place;
}

}  // namespace isolens
