#pragma once

#include <imgui.h>

#include "gui/jobs/studies/preset_study.h"
#include "gui/jobs/studies/study.h"

namespace isolens::gui {

struct Workspace;

/// A row of pictures of the open data, one for each preset. A click gives the rendering that function.
class PresetRow {
 public:
  void draw(Workspace& workspace, VolumeRendering& rendering);

 private:
  /// The pictures live in the font's texture, which Dear ImGui uploads and frees.
  void load_pictures(const PresetFindings& findings);

  Study<PresetQuestion, PresetFindings> study_{study_presets};
  PresetQuestion question_;
  std::vector<Image> loaded_;
  std::vector<ImFontAtlasRectId> places_;
};

}  // namespace isolens::gui
