// What the Isosurface section does to a scene's surfaces.
#pragma once

#include <optional>
#include <span>

#include "scene/scene.h"
#include "volume/levels/level_profile.h"

namespace isolens::gui {

/// Appends a surface like `model`, in a colour of its own. If one of the two would hide the other, it becomes
/// translucent.
ItemId add_surface_like(Scene& scene, size_t model, double level, Inside inside);

/// Appends the first surface that a source suggests, of the frame that its slices show. It may read voxels.
ItemId add_suggested_surface(Scene& scene, SourceId source);

/// Slices that followed the surface stay at its frame.
void remove_surface(Scene& scene, ItemId id);

/// This is lower than for two levels of one volume, since a scan's surface has many folds.
inline constexpr double uncovering_opacity = 0.2;

/// Makes translucent whatever would hide the surfaces of `added`, or whichever of those would hide the
/// others. It reads voxels.
void uncover_added_source(Scene& scene, SourceId added);

/// Chooses a level for one more surface like `model`: a suggestion that is not in use, or else the middle of
/// the widest gap that the levels leave in `range`.
SuggestedLevel free_level(const Scene& scene, size_t model, std::span<const SuggestedLevel> suggestions,
                          const LevelRange& range, const Survey& survey);

/// Call this when a source's surfaces have gone to another frame. Each channel gets its own level and window,
/// and a frame of unknown kind gets its own level if the present one gives no surface. It reads voxels.
void suit_levels_to_frame(Scene& scene, SourceId source, int earlier_frame);

/// Whether the surfaces that take `colouring` all lie at one level of the very values that it reads, so that
/// it has only one value to show. With an `owner`, only that surface takes it.
bool is_one_value(const Scene& scene, const Colouring& colouring, std::optional<ItemId> owner);

}  // namespace isolens::gui
