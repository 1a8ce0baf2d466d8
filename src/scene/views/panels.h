// Sets several views side by side.
#pragma once

#include "scene/scene.h"

namespace isolens {

enum class Panels : uint8_t { one, each, sides, pipeline };

template <>
inline constexpr auto enum_table<Panels> =
    std::to_array<EnumEntry<Panels>>({{Panels::one, "one", "One view"},
                                      {Panels::each, "each", "One for each"},
                                      {Panels::sides, "sides", "Four sides"},
                                      {Panels::pipeline, "pipeline", "Pipeline"}});

inline constexpr size_t most_panels = 26;

/// Replaces the views, and keeps the first one's camera, to which the others are linked. `each` gives a view
/// to each volume that is shown; or with only one, to each of its frames; or else to each item. Throws
/// SettingError if that makes too many. A subject that had a view to itself keeps its caption.
void set_panels(Scene& scene, Panels panels);

/// Whether there are several views, and each shows one volume that no other does.
bool has_view_for_each_source(const Scene& scene);
/// Moves the items of a source out of all views, and into a new one.
void give_own_view(Scene& scene, SourceId source);

/// Says which pairs are matched, by how far their levels are from the one that leads.
enum class MatchedLevels : uint8_t { equal, near, any };
/// The views that show one ± pair each, such as an orbital, take the level and the look of the pair that
/// leads, so that they can be compared. That is the pair of `leader`, or else the first.
void match_sign_pairs(Scene& scene, MatchedLevels matched, ItemId leader = ItemId::none);

/// With no number of columns, it takes the one that makes the views largest.
void arrange_in_grid(Scene& scene, int columns = 0);

/// Appends a copy of the first view, which is linked to it.
void add_view(Scene& scene);
/// The scene must have another.
void remove_view(Scene& scene, size_t view);

}  // namespace isolens
