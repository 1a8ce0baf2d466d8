#include "app/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "scene/figure/layout.h"
#include "scene/fit_colouring.h"
#include "scene/labels/label_maps.h"
#include "scene/labels/label_text.h"
#include "volume/levels/distance_field.h"

namespace isolens::app {

namespace {

Notes notes_on_missing_labels(const Scene& scene) {
  if (scene.label_maps().empty()) return {};
  const LabelMap& map = scene.label_maps().front();
  const Volume& volume = *scene.volume(map.source);
  if (volume.is_large()) return {};
  std::set<LabelKey> missing = map.shown->only.value_or(std::set<LabelKey>());
  std::erase_if(missing, [&](const LabelKey& label) {
    return volume.label_index(frame_of_layer(volume, map, label.layer))->find(label.id) != nullptr;
  });
  if (missing.empty()) return {};
  return {Note{SettingName{"labels"},
               fmt::format(": {} has no label {}", volume.name, label_list_text(scene, map, missing))}};
}

}  // namespace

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
  note_unless(scene.colouring.by != ColourBy::none,
              {"colour-map", "colour-range", "colour-log", "colour-threshold", "colour-title", "colour-unit",
               "colour-place"},
              {Name{"colour-by"}});
  note_unless(scene.colouring.by == ColourBy::volume, {"colour-volume", "colour-frame"},
              {Name{"colour-by"}, " volume"});
  note_unless(has_panel,
              {"slice-zoom", "slice-pan", "slice-mip", "neurological", "dividers", "slice-axis",
               "slice-on-clip", "crosshair", "window-numbers"},
              {Name{"slices"}});
  const SlicePanel& panel = scene.view().slices;
  note_unless(has_panel && panel.layout == SliceLayout::mosaic, {"mosaic-slices", "mosaic-span"},
              {Name{"layout"}, " mosaic"});
  note_unless(!panel.follows_clip || scene.clip_plane, {"slice-on-clip"}, {Name{"clip"}});
  note_unless(!scene.cap_voxels || scene.cap, {"cap-voxels"}, {Name{"cap"}});
  note_unless(!scene.lassos().empty(), {"lasso-eye", "lasso-keeps"}, {Name{"lasso"}});
  note_unless(!scene.measurements().empty(), {"measure-name"}, {Name{"measure"}});
  note_unless(shows_slices(scene), {"label-overlay"}, {Name{"slices"}, " or ", Name{"slice-planes"}});
  if (!scene.heat_maps().empty() && !shows_slices(scene))
    notes.push_back({"a heat map lies over slices, so it does not show without ", Name{"slices"}, " or ",
                     Name{"slice-planes"}});
  if (settings.contains("labels"))
    std::ranges::move(notes_on_missing_labels(scene), std::back_inserter(notes));
  note_unless(shows_slices(scene), {"slice-volume", "slice-frame", "slice-cursor", "slice-window"},
              {Name{"slices"}, " or ", Name{"slice-planes"}});
  note_unless(scene.sources.empty() || scene.first_volume()->is_lps, {"coordinates", "neurological"},
              {"a volume that says where the patient's left and right are"});
  note_unless(scene.inspection != Inspection::none, {"inspect-layer"}, {Name{"inspect"}});
  note_unless(
      std::ranges::any_of(
          scene.views, [&](const View& view) { return view.mode.value_or(scene.mode) != DrawMode::surface; }),
      {"point-radius"}, {Name{"mode"}, " points or both"});
  note_unless(scene.model().visible, {"atoms-volume"}, {Name{"atoms"}});
  if (const auto levels = settings.find("level"); levels != settings.end() && levels->second.size() > 1 &&
                                                  !settings.contains("frame") && !scene.sources.empty() &&
                                                  scene.surfaces().size() > 1) {
    const Surface& second = scene.surfaces()[1];
    if (const Volume& volume = *scene.volume(second.source);
        volume.format == "MTZ" && second.frame != scene.surfaces()[0].frame)
      notes.push_back({"the second ", Name{"level"},
                       " is for the map " + volume.frame_names[second.frame] + "; ", Name{"frame"},
                       " picks another"});
  }
  note_unless(!scene.annotations().empty(), {"text-point", "text-place"}, {Name{"text"}});
  note_unless(scene.figure.has_time_stamp, {"times", "time-place"}, {Name{"time-stamp"}});
  note_unless(scene.figure.times.has_value(), {"time-unit"}, {Name{"times"}});
  note_unless(!scene.model().residues.empty(), {"residue-context", "residue-zone"}, {Name{"residue"}});
  const auto has_source = [&](auto suits) {
    return std::ranges::any_of(scene.sources,
                               [&](const SceneSource& source) { return suits(*source.volume); });
  };
  note_unless(has_source([](const Volume& volume) { return volume.structure != nullptr; }),
              {"model-style", "model-colours"}, {Name{"model"}});
  note_unless(
      !scene.model().shows_cell || has_source([](const Volume& volume) { return volume.is_periodic; }),
      {"cell"}, {"a periodic grid"});
  const auto is_cleaned_wire = [&](const Surface& surface) {
    return is_wire(scene, surface) && (surface.smoothing > 0 || surface.pieces.hides_pieces());
  };
  note_unless(std::ranges::none_of(scene.surfaces(), is_cleaned_wire), {"smooth", "min-piece", "keep"},
              {Name{"surface-style"}, " solid"});
  const auto is_blended = [](const VolumeRendering& rendering) {
    return rendering.mode == VolumeMode::composite;
  };
  note_unless(std::ranges::any_of(scene.renderings(), is_blended), {"volume-light"},
              {Name{"volume-render"}, " composite"});
  note_unless(scene.renderings().empty(), {"compositor"}, {"a scene that renders no volume"});
  const auto smooths_unevenly = [&](const Surface& surface) {
    return surface.smoothing > 0 && scene.volume(surface.source)->stretch;
  };
  if (settings.contains("smooth") && std::ranges::any_of(scene.surfaces(), smooths_unevenly))
    notes.push_back(
        {Name{"smooth"}, " counts voxels, so on a stretched grid it blurs more where they are larger"});
  if (settings.contains("slice-frame") && sliced_frame(scene) != scene.slices().frame) {
    notes.push_back(
        {Name{"slice-frame"}, " has no effect while the sliced volume has a surface; use ", Name{"frame"}});
  }
  return notes;
}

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

  // A cut through a label map may leave out hundreds.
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
  // Its values would be those of a sample, or of a crop.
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
