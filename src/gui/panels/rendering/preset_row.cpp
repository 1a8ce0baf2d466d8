#include "gui/panels/rendering/preset_row.h"

#include <algorithm>
#include <cstring>

#include "gui/session/scene_queries.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {

void PresetRow::load_pictures(const PresetFindings& findings) {
  if (std::ranges::equal(findings.pictures, loaded_, {}, &PresetPicture::image)) return;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  for (const ImFontAtlasRectId place : places_) {
    if (place != ImFontAtlasRectId_Invalid) atlas.RemoveCustomRect(place);
  }
  places_.clear();
  loaded_.clear();
  for (const PresetPicture& picture : findings.pictures) {
    const Image& image = loaded_.emplace_back(picture.image);
    ImFontAtlasRect rect;
    if (places_.emplace_back(atlas.AddCustomRect(image.width, image.height, &rect)) ==
        ImFontAtlasRectId_Invalid)
      continue;
    atlas.TexPixelsUseColors = true;
    for (int row = 0; row < image.height; ++row)
      std::memcpy(atlas.TexData->GetPixelsAt(rect.x, rect.y + row),
                  &image.pixels[static_cast<size_t>(row) * image.width], image.width * sizeof(Colour));
  }
}

void PresetRow::draw(Workspace& workspace, VolumeRendering& rendering) {
  const float side = px(52);
  const float gap = px(4);
  const SceneSource& source = source_of(workspace.session.scene, rendering.source);
  // The pictures hold still while a series plays.
  const bool keeps_frame =
      workspace.session.is_playing && study_.is_of(source) && question_.frame < source.volume->frames;
  question_ = {keeps_frame ? question_.frame : rendering.frame, rendering.mode,
               static_cast<int>(side * ImGui::GetIO().DisplayFramebufferScale.x)};
  study_.follow(source, question_, workspace.jobs);
  const PresetFindings* const findings = study_.findings();
  if (findings == nullptr || findings->question.mode != rendering.mode)
    return ImGui::Dummy({side, side + px(16)});
  load_pictures(*findings);

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto count = static_cast<float>(findings->pictures.size());
  const float width = std::floor((rest_of_row() - gap * (count - 1)) / count);
  ImGui::PushFont(nullptr, 12);
  for (size_t index = 0; index < findings->pictures.size(); ++index) {
    const PresetPicture& picture = findings->pictures[index];
    const char* const label = enum_entry(picture.preset).label;
    if (index > 0) ImGui::SameLine(0, gap);
    if (ImGui::InvisibleButton(label, {width, side + px(16)})) {
      rendering.transfer = picture.transfer;
      rendering.gamma = 1;
    }
    report_control(std::string(label) + " preset");
    if (picture.preset == TransferPreset::vessels)
      tooltip("For a CT with contrast agent. Without it, vessels do not show, and bone turns red.");
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = low + ImVec2(width, side);
    const ImVec2 corner = low + ImVec2(std::floor((width - side) / 2), 0);
    const bool is_current = rendering.transfer == picture.transfer;
    canvas.AddRectFilled(low, high, to_imgui(Scene().background), px(4));
    if (ImFontAtlasRect rect; ImGui::GetIO().Fonts->GetCustomRect(places_[index], &rect))
      canvas.AddImageRounded(ImGui::GetIO().Fonts->TexRef, corner, corner + ImVec2(side, side), rect.uv0,
                             rect.uv1, IM_COL32_WHITE, px(4));
    canvas.AddRect(low, high,
                   is_current               ? colours::accent
                   : ImGui::IsItemHovered() ? colours::muted
                                            : colours::line,
                   px(4), 0, px(is_current ? 2 : 1));
    canvas.AddText({std::floor(low.x + (width - text_width(label)) / 2), high.y + px(2)},
                   is_current ? colours::text : colours::muted, label);
  }
  ImGui::PopFont();
}

}  // namespace isolens::gui
