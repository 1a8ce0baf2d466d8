#include "volume/levels/opening_levels.h"

#include <algorithm>
#include <cmath>

#include "volume/levels/distance_field.h"
#include "volume/levels/first_level.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// An orbital in a tight box has too few values near zero to look signed, but its atoms tell what it is.
bool is_orbital(const Volume& volume, const Statistics& range) {
  constexpr double least_lobe = 0.1;
  const double smaller_peak = std::min(-range.min, range.max);
  return !volume.atoms.empty() && smaller_peak > least_lobe * std::max(-range.min, range.max) &&
         std::abs(range.mean) < least_lobe * std::max(-range.min, range.max);
}

/// The level that was found for one sign may lie between the two, at about zero.
double level_of_lobes(double found, const Statistics& range) {
  constexpr double least_share = 0.05;
  constexpr double usual_share = 0.3;
  const double peak = std::min(-range.min, range.max);
  return found > least_share * peak && found < peak / 2
             ? found
             : Survey{.range = range}.round_level({usual_share * peak, least_share * peak});
}

}  // namespace

std::vector<SuggestedSurface> opening_surfaces(const Volume& volume, int frame, Defaults defaults) {
  std::vector<SuggestedSurface> surfaces = volume.suggested_surfaces_in(frame);
  // Vortices lie where Q is positive. Its other sign marks strain, which would hide them.
  if (volume.derivation == Derivation::q_criterion && surfaces.size() == 2) return {surfaces.front()};
  // XSF came after release 0.1, so its command lines have no earlier default to keep.
  const bool keeps_released_default = defaults == Defaults::command_line && volume.format != "XSF";
  if (keeps_released_default || !volume.preset_surfaces.empty() || !volume.has_voxels()) return surfaces;
  // Both signs were moved up, off the values that whole numbers store. Only exact opposites act as a pair.
  if (surfaces.size() == 2 && surfaces.back().inside == Inside::below && surfaces.back().level < 0)
    surfaces.back().level = -surfaces.front().level;
  if (surfaces.size() > 1 || surfaces.front().inside != Inside::above) return surfaces;
  // A series keeps the level of its first step.
  if (volume.is_time_series) frame = volume.frame_at(0, volume.frame_id(frame).channel);
  const Volume& sample = volume.for_guesses();
  const FrameVoxels held = sample.load_frame(frame);
  const Statistics range = sample.statistics(frame);
  if (is_orbital(volume, range)) {
    const double level = level_of_lobes(surfaces.front().level, range);
    return {{level, Inside::above, positive_colour}, {-level, Inside::below, negative_colour}};
  }
  if (distance_field_inside(sample, held.voxels(), range)) return {{.level = 0}};
  return surfaces;
}

}  // namespace isolens
