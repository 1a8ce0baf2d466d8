#pragma once

#include <imgui.h>

namespace isolens::gui {

namespace colours {
inline constexpr ImU32 backdrop = IM_COL32(0x0e, 0x10, 0x14, 0xff);
inline constexpr ImU32 panel = IM_COL32(0x20, 0x23, 0x2b, 0xff);
inline constexpr ImU32 card = IM_COL32(0x27, 0x2b, 0x35, 0xff);
inline constexpr ImU32 well = IM_COL32(0x17, 0x19, 0x1f, 0xff);
inline constexpr ImU32 control = IM_COL32(0x32, 0x37, 0x43, 0xff);
inline constexpr ImU32 control_hovered = IM_COL32(0x3e, 0x45, 0x54, 0xff);
inline constexpr ImU32 control_active = IM_COL32(0x49, 0x52, 0x64, 0xff);
inline constexpr ImU32 line = IM_COL32(0x33, 0x38, 0x44, 0xff);
inline constexpr ImU32 text = IM_COL32(0xe9, 0xec, 0xf2, 0xff);
inline constexpr ImU32 muted = IM_COL32(0x9d, 0xa5, 0xb6, 0xff);
inline constexpr ImU32 faint = IM_COL32(0x75, 0x7d, 0x8f, 0xff);
inline constexpr ImU32 accent = IM_COL32(0x62, 0xa8, 0xff, 0xff);
inline constexpr ImU32 accent_fill = IM_COL32(0x2f, 0x6c, 0xc8, 0xff);
inline constexpr ImU32 accent_fill_hovered = IM_COL32(0x3c, 0x7c, 0xdc, 0xff);
inline constexpr ImU32 success = IM_COL32(0x62, 0xcf, 0x94, 0xff);
inline constexpr ImU32 warning = IM_COL32(0xf0, 0xbc, 0x5c, 0xff);
inline constexpr ImU32 error = IM_COL32(0xff, 0x7a, 0x72, 0xff);
}  // namespace colours

namespace text_size {
inline constexpr float caption = 14;
inline constexpr float body = 16;
inline constexpr float title = 20;
}  // namespace text_size

void load_fonts();
void apply_theme(float content_scale);

/// Converts a length designed at a content scale of 1 into a whole number of the window's units.
float px(float length);
ImVec2 px(float x, float y);

ImFont* strong_font();

}  // namespace isolens::gui
