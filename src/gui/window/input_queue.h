// Decides which of the queued input each frame of Dear ImGui gets.
#pragma once

namespace isolens::gui {

/// Takes the place of ImGui::NewFrame.
void start_frame_with_input();

/// The next frame gets no keys, which wait for a later one.
void hold_keys_for_a_frame();

/// Dear ImGui takes input a step for each frame, so that a quick click is not lost in a slow one.
bool has_queued_input();

}  // namespace isolens::gui
