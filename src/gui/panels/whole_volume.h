#pragma once

#include <fmt/format.h>

#include "gui/widgets/text_items.h"
#include "gui/widgets/theme.h"
#include "scene/scene.h"

namespace isolens::gui {

/// Returns whether all of a source's voxels are at hand. If not, it says so in the place of `tools`.
inline bool is_whole_or_say(const Scene& scene, SourceId source, std::string_view tools) {
  const bool follows_view = scene.volume(source)->follows_view;
  if (follows_view) paragraph(fmt::format("{}, choose one Resolution under Volume.", tools), colours::faint);
  return !follows_view;
}

}  // namespace isolens::gui
