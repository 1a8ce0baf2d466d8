// What the window does for views that stand side by side.
#pragma once

#include <string>
#include <vector>

#include "scene/views/panels.h"

namespace isolens::gui {

/// The name of the command that gives each volume a view, which a notice offers too.
inline constexpr const char* side_by_side_command = "Show side by side";

inline char letter_of_view(size_t view) { return static_cast<char>('a' + view % most_panels); }

/// Like `set_panels`. Volumes that no longer hide each other become opaque again, and ± pairs are matched.
void arrange_views(Scene& scene, Panels panels);

/// Whether the only view shows surfaces of this source among those of another.
bool shares_only_view(const Scene& scene, SourceId source);

/// The surfaces of other volumes or frames, in other views, that have this one's level and colour.
std::vector<size_t> twins_of(const Scene& scene, size_t surface);

/// Says in which views an item is. It is empty if the item is in all.
std::string views_in_words(const Scene& scene, const Item& item);

}  // namespace isolens::gui
