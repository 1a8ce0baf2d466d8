#include "app/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace isolens::app {

Notes notes_on_idle_settings(const SceneSettings& settings, const Scene& scene) {
  using Name = SettingName;
  Notes notes;
  const auto note_unless = [&](bool is_used, std::initializer_list<const char*> names,
                               std::initializer_list<Note::Part> needed) {
    for (const char* name : names) {
      if (is_used || !settings.contains(name)) continue;
      Note& note = notes.emplace_back(Note{Name{name}, " has no effect without "});
      for (const Note::Part& part : needed) note += part;
    }
  };
  const auto keeps_nearest = [](const Surface& surface) { return surface.pieces.keep == Keep::nearest; };
  const bool has_panel = scene.view().slices.shown;
  note_unless(std::ranges::any_of(scene.surfaces(), keeps_nearest), {"keep-point"},
              {Name{"keep"}, " nearest"});
  note_unless(scene.colouring.by != ColourBy::none, {"colour-map", "colour-range"}, {Name{"colour-by"}});
  note_unless(scene.colouring.by == ColourBy::volume, {"colour-volume", "colour-frame"},
              {Name{"colour-by"}, " volume"});
  note_unless(has_panel, {"slice-zoom", "slice-pan", "slice-mip"}, {Name{"slices"}});
  note_unless(has_panel || scene.slices().in_3d != Axes::none,
              {"slice-volume", "slice-frame", "slice-cursor", "slice-window"},
              {Name{"slices"}, " or ", Name{"slice-planes"}});
  note_unless(scene.inspection != Inspection::none, {"inspect-layer"}, {Name{"inspect"}});
  note_unless(scene.mode != DrawMode::surface, {"point-radius"}, {Name{"mode"}, " points or both"});
  note_unless(scene.model().visible, {"atoms-volume"}, {Name{"atoms"}});
  if (settings.contains("slice-frame") && sliced_frame(scene) != scene.slices().frame) {
    notes.push_back(
        {Name{"slice-frame"}, " has no effect while the sliced volume has a surface; use ", Name{"frame"}});
  }
  return notes;
}

Notes notes_on_picture(const Frame& frame, const Scene& scene) {
  Notes notes;
  if (frame.is_streamed)
    notes.push_back({"the surface did not fit in memory, so it was drawn in slabs: same picture, slower"});
  if (frame.truncated_pixels > 0) {
    notes.push_back({fmt::format("at {} pixels, light passes all {} layers and more surface may lie behind; ",
                                 fmt::group_digits(frame.truncated_pixels), layer_count(scene)),
                     SettingName{"layers"}, fmt::format(" takes up to {}", kernels::max_layers)});
  }
  if (!scene.surfaces().empty() && std::ranges::none_of(scene.surfaces(), &Surface::visible))
    notes.push_back({"every surface is hidden; ", SettingName{"visible"}, " true shows them"});

  // A cut through a label map may leave out hundreds.
  constexpr size_t most_named = 4;
  const std::vector<size_t>& empty = frame.empty_surfaces;
  for (size_t i = 0; i < std::min(empty.size(), most_named); ++i)
    notes.push_back(note_on_empty_surface(scene, scene.surfaces()[empty[i]]));
  if (empty.size() > most_named)
    notes.push_back(
        {fmt::format("in all, {} of the {} surfaces are empty", empty.size(), scene.surfaces().size())});
  return notes;
}

Note note_on_empty_surface(const Scene& scene, const Surface& surface) {
  Note note{fmt::format("the surface at level {} is empty", surface.level)};
  const char* joint = " after ";
  const auto name_step = [&](bool is_taken, const char* setting) {
    if (is_taken) (note += std::exchange(joint, " and ")) += SettingName{setting};
  };
  name_step(surface.smoothing > 0, "smooth");
  name_step(surface.crop != kernels::CropBox{}, "crop");
  name_step(scene.clip_plane.has_value(), "clip");
  name_step(surface.pieces.min_size > 0, "min-piece");

  const Volume& volume = *scene.volume(surface.source);
  const Statistics values = volume.statistics(surface.frame);
  note +=
      volume.frames > 1 ? fmt::format(": frame {} of {}", surface.frame, volume.name) : ": " + volume.name;
  note += values.finite_count == 0
              ? " holds no finite value"
              : fmt::format(" holds values from {:.7g} to {:.7g}", values.min, values.max);
  return note;
}

}  // namespace isolens::app
