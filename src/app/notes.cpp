#include "app/notes.h"

#include <fmt/format.h>

#include <algorithm>

#include "scene/colours/fit_colouring.h"
#include "scene/figure/layout.h"
#include "volume/levels/distance_field.h"

namespace isolens::app {

Notes notes_on_figure(const Scene& scene) {
  Notes notes;
  std::string texts;
  for (const Graphic& graphic : figure_graphics(scene)) {
    for (const Graphic::Text& text : graphic.texts) texts += text.text;
  }
  if (const std::string missing = missing_characters(texts); !missing.empty())
    notes.push_back({fmt::format("warning: the font lacks {}, and has boxes in their place", missing)});
  if (std::ranges::any_of(lay_out(scene).places, &kernels::PixelRect::empty) && uses_type(scene))
    notes.push_back(
        {"warning: the text leaves no room for a view; ", SettingName{"text-size"}, " makes it smaller"});
  const auto lacks_logarithm = [&](const Surface& surface) {
    const Colouring* const colouring = colouring_of(scene, surface);
    return colouring != nullptr && colouring->is_logarithmic && !colouring->uses_logarithm();
  };
  const auto has_negatives = [&](const Surface& surface) {
    const Colouring* const colouring = colouring_of(scene, surface);
    return colouring != nullptr && colouring->uses_logarithm() && colouring->by == ColourBy::volume &&
           scene.volume(colouring->source)->known_statistics().min < 0;
  };
  if (std::ranges::any_of(scene.surfaces(), has_negatives))
    notes.push_back({"warning: some values are negative, and ", SettingName{"colour-log"},
                     " gives them all the colour of the smallest"});
  if (std::ranges::any_of(scene.surfaces(), lacks_logarithm))
    notes.push_back({"warning: the colours are linear, since ", SettingName{"colour-log"}, " needs a ",
                     SettingName{"colour-range"}, " above zero"});
  return notes;
}

Notes notes_on_volume(const Volume& volume) {
  Notes notes;
  for (const std::string& warning : volume.warnings)
    notes.push_back({fmt::format("warning: {}: {}", volume.input_name(), warning)});
  return notes;
}

Notes notes_on_picture(const Frame& frame, const Scene& scene) {
  Notes notes;
  if (frame.is_streamed)
    notes.push_back({"the surface did not fit in memory, so it was drawn in slabs: same picture, slower"});
  if (frame.is_detail_limited)
    notes.push_back(
        {fmt::format("some voxels are larger than a pixel, since the picture may read only {} MiB; ",
                     scene.detail),
         SettingName{"detail"}, " allows more"});
  if (frame.truncated_pixels > 0) {
    notes.push_back({fmt::format("at {} pixels, light passes all {} layers and more surface may lie behind; ",
                                 fmt::group_digits(frame.truncated_pixels), layer_count(scene)),
                     SettingName{"layers"}, fmt::format(" takes up to {}", kernels::max_layers)});
  }
  if (!scene.surfaces().empty() && std::ranges::none_of(scene.surfaces(), &Surface::visible) &&
      std::ranges::none_of(scene.renderings(), &VolumeRendering::visible) && scene.label_maps().empty())
    notes.push_back({"every surface is hidden; ", SettingName{"visible"}, " true shows them"});

  // Only a few are named, since a cut through a label map may empty hundreds of surfaces.
  constexpr size_t most_named = 4;
  const std::vector<size_t>& empty = frame.empty_surfaces;
  for (size_t i = 0; i < std::min(empty.size(), most_named); ++i)
    notes.push_back(note_on_empty_surface(scene, scene.surfaces()[empty[i]]));
  if (empty.size() > most_named)
    notes.push_back(
        {fmt::format("in all, {} of the {} surfaces are empty", empty.size(), scene.surfaces().size())});

  // Any more would say nothing new, and each takes a look at the voxels.
  for (size_t i = 0; i < std::min(scene.surfaces().size(), most_named); ++i) {
    if (!std::ranges::binary_search(empty, i) && is_inside_out(scene, scene.surfaces()[i]))
      notes.push_back(note_on_inside_out(scene.surfaces()[i]));
  }
  std::ranges::move(notes_on_figure(scene), std::back_inserter(notes));
  if (std::optional<Note> note = note_on_missing_colours(scene)) notes.push_back(std::move(*note));
  return notes;
}

std::optional<Note> note_on_missing_colours(const Scene& scene) {
  constexpr double least_share = 0.5;
  const double share = uncoloured_share(scene);
  if (share < least_share) return std::nullopt;
  const std::string part =
      share == 1 ? "the surface" : fmt::format("about {:.0f}% of the surface", 100 * share);
  return Note{fmt::format("warning: {} has no values on {}, which is therefore grey",
                          scene.volume(scene.colouring.source)->name, part)};
}

bool is_inside_out(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volume(surface.source);
  // A cap closes such a surface from outside, and a cell of a crystal has no outside.
  if (!surface.visible || surface.inside == Inside::label || scene.cap || volume.is_periodic) return false;
  const std::optional<FrameVoxels> frame = volume.loaded_frame(surface.frame);
  // What it should enclose may touch the border.
  constexpr double least_border = 0.8;
  return frame && share_of_border_enclosed(frame->voxels(), surface.crop, surface.level, surface.inside) >=
                      least_border;
}

Note note_on_inside_out(const Surface& surface) {
  Note note{fmt::format("the surface at level {} is inside out, since it encloses what lies around it",
                        surface.level)};
  if (surface.inside == Inside::label) return note;
  note += "; ";
  note += SettingName{"inside"};
  note += surface.inside == Inside::above ? " below turns it" : " above turns it";
  return note;
}

Notes notes_on_distances(const Scene& scene) {
  if (scene.surfaces().empty()) return {};
  const Surface& first = scene.surfaces().front();
  const Volume& volume = *scene.volume(first.source);
  if (first.inside != Inside::below || !is_negative_inside(volume, first.frame)) return {};
  return {Note{volume.name + " holds signed distances, so the surface encloses the lower values; with ",
               SettingName{"inside"}, " above it would be inside out"}};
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
  name_step(!scene.model().residues.empty(), "residue");

  const Volume& volume = *scene.volume(surface.source);
  // The range of such a volume is left out, since it would be only that of a sample or of a crop.
  if (volume.is_large() || volume.is_part_of_large) return note;
  const Statistics values = volume.statistics(surface.frame);
  note +=
      volume.frames > 1 ? fmt::format(": frame {} of {}", surface.frame, volume.name) : ": " + volume.name;
  note += values.finite_count == 0
              ? " holds no finite value"
              : fmt::format(" holds values from {:.7g} to {:.7g}", values.min, values.max);
  return note;
}

}  // namespace isolens::app
