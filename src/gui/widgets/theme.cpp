#include "gui/widgets/theme.h"

#include <cmath>
#include <initializer_list>

#include "base/embedded.h"

namespace isolens::gui {
namespace {

void add_font(std::string_view file) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.RasterizerMultiply = 1.15F;  // Light text on a dark ground looks thin when it is not hinted.
  // The atlas only reads what it does not own.
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                                             text_size::body, &config);
}

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> roles) {
    for (const ImGuiCol role : roles) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(colours::text, {ImGuiCol_Text});
  set(colours::faint, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(colours::panel, {ImGuiCol_WindowBg});
  set(colours::card, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg});
  set(colours::line, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(colours::well, {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
  set(colours::control, {ImGuiCol_Button});
  set(colours::control_hovered,
      {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  set(colours::control_active, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
  set(colours::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                        ImGuiCol_NavCursor, ImGuiCol_TextLink});
  set(colours::accent_fill, {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  set(IM_COL32_BLACK_TRANS, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
  set(IM_COL32(6, 7, 10, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void load_fonts() {
  add_font(embedded::regular_font());
  add_font(embedded::strong_font());
}

void apply_theme(float content_scale) {
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.CellPadding = {6, 4};
  style.ScrollbarSize = 10;
  style.WindowMinSize = {1, 1};
  style.WindowRounding = 8;
  style.PopupRounding = 8;
  style.ChildRounding = 6;
  style.FrameRounding = 5;
  style.GrabRounding = 4;
  style.DisabledAlpha = 0.4F;
  style.HoverFlagsForTooltipMouse =
      ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_NoSharedDelay | ImGuiHoveredFlags_AllowWhenDisabled;
  set_colours(style);
  style.ScaleAllSizes(content_scale);
  style.FontSizeBase = text_size::body;
  style.FontScaleDpi = content_scale;
  ImGui::GetStyle() = style;
}

float px(float length) { return std::round(length * ImGui::GetStyle().FontScaleDpi); }

ImVec2 px(float x, float y) { return {px(x), px(y)}; }

ImFont* strong_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

}  // namespace isolens::gui
