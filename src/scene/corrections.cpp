#include "scene/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/version.h"
#include "mesh/elements.h"
#include "volume/value_scale.h"

namespace isolens {
namespace {

struct Correction {
  /// This is the first version of the renderer that has it.
  int renderer;
  std::string_view what;
  bool (*affects)(const Scene& scene);
};

bool shows_corrected_element(const Scene& scene) {
  return std::ranges::any_of(scene.items.of<Model>(), [&](const Model& model) {
    const SceneSource* const source = atoms_source(scene, model);
    return model.visible && source != nullptr &&
           std::ranges::any_of(source->volume->atoms, is_corrected_element, &Atom::atomic_number);
  });
}

bool has_nan_below_level(const Scene& scene) {
  return !scene.drop_nan && std::ranges::any_of(scene.surfaces(), [&](const Surface& surface) {
    const Volume& volume = *scene.volume(surface.source);
    return surface.visible && surface.inside == Inside::below && !volume.is_large() &&
           volume.statistics(surface.frame).finite_count < volume.voxels_per_frame();
  });
}

bool shows_values_beyond_floats(const Scene& scene) {
  const Slices& slices = scene.slices();
  const Colouring& colouring = scene.colouring;
  const bool shows_slices = scene.view().slices.shown || slices.in_3d != Axes::none;
  return (shows_slices && !scale_for(*scene.volume(slices.source), slices.window).is_identity()) ||
         (colouring.by == ColourBy::volume &&
          !scale_for(*scene.volume(colouring.source), colouring.range).is_identity());
}

constexpr auto corrections = std::to_array<Correction>({
    {2, "the radii and colours of some elements were wrong", shows_corrected_element},
    {2, "NaN was inside a surface that encloses lower values", has_nan_below_level},
    {2, "slices and colours lost detail in values far from zero, or very large or small",
     shows_values_beyond_floats},
});

/// Says how renderer 1 misread some files of the volume's kind. It is empty if it did not.
std::string_view misreading_of(const Volume& volume) {
  const std::string& format = volume.format;
  if (volume.stretch) return "uneven coordinates were not applied";
  if (volume.has_mask) return "voxels that are marked as having no data were taken as data";
  if (format.starts_with("DICOM")) return "the slices of some DICOM series were wrongly grouped or ordered";
  if (format.starts_with("MINC")) return "MINC files had the wrong values and place";
  if (format.starts_with("MRC")) return "some MRC maps had the wrong sign or were not turned";
  if (format.starts_with("Analyze")) return "SPM's origin and .mat file were not applied";
  return volume.name.ends_with(".emd") ? "EMD files had the wrong axes and no spacing" : "";
}

std::string correction_text(int renderer, std::string_view what) {
  return fmt::format("a correction may change the picture: in renderer {}, {}", renderer, what);
}

}  // namespace

std::vector<std::string> renderer_changes(const Scene& scene, int renderer) {
  if (renderer > renderer_version)
    return {fmt::format("the scene was saved by renderer {}, and this is renderer {}", renderer,
                        renderer_version)};
  std::vector<std::string> changes;
  for (const Correction& correction : corrections) {
    if (renderer != 0 && renderer < correction.renderer && correction.affects(scene))
      changes.push_back(correction_text(renderer, correction.what));
  }
  return changes;
}

std::optional<std::string> reader_change(const Volume& volume, int renderer) {
  if (renderer != 1 || misreading_of(volume).empty()) return std::nullopt;
  return correction_text(renderer, misreading_of(volume));
}

}  // namespace isolens
