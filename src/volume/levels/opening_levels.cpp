#include "volume/levels/opening_levels.h"

#include "volume/levels/distance_field.h"
#include "volume/levels/typed_level.h"
#include "volume/value_survey.h"

namespace isolens {

std::vector<SuggestedSurface> opening_surfaces(const Volume& volume, int frame, Defaults defaults) {
  std::vector<SuggestedSurface> surfaces = volume.suggested_surfaces_in(frame);
  if (defaults == Defaults::command_line || !volume.preset_surfaces.empty() || !volume.has_voxels() ||
      surfaces.size() > 1 || surfaces.front().inside != Inside::above)
    return surfaces;
  // A series keeps the level of its first step.
  if (volume.is_time_series) frame = volume.frame_at(0, volume.frame_id(frame).channel);
  const FrameVoxels held = volume.load_frame(frame);
  const Statistics range = volume.statistics(frame);
  if (distance_field_inside(volume, held.voxels(), range)) return {{.level = 0}};
  return surfaces;
}

}  // namespace isolens
