// Adds volume renderings to a scene, and tells its channels from its steps in time.
#pragma once

#include <vector>

#include "scene/scene.h"

namespace isolens {

/// Whether the file's channels are dyes or colours, which belong in one picture.
bool has_channels_to_blend(const VolumeInfo& volume);

/// Returns a copy of `model` for each channel at its time step, or just one if the volume has none to blend.
/// Each gets the transfer function that suits it.
std::vector<VolumeRendering> renderings_like(const Volume& volume, const VolumeRendering& model);

/// The file's name for the channel, or else its number, counted from 1.
std::string channel_title(const VolumeInfo& volume, int channel);

void choose_missing_transfers(Scene& scene);

/// Whether the scene renders several channels of the source together. Its series then runs through time
/// alone.
bool shows_channels(const Scene& scene, SourceId source);

/// Whether its slices show those channels, in place of greys.
bool slices_show_channels(const Scene& scene);

/// The number of places in the source's series.
int series_length(const Scene& scene, SourceId source);
int place_in_series(const Scene& scene, SourceId source, int frame);
/// Returns the frame at that place, in the same channel as `frame` if channels are shown together.
int frame_at_place(const Scene& scene, SourceId source, int frame, int place);

}  // namespace isolens
