#include "gui/window/input_queue.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace isolens::gui {
namespace {

/// It belongs with Dear ImGui's own globals.
bool are_keys_held = false;

bool is_modifier(ImGuiKey key) {
  return (key & ImGuiMod_Mask_) != 0 || (key >= ImGuiKey_LeftCtrl && key <= ImGuiKey_RightSuper);
}

bool is_press(const ImGuiInputEvent& event) {
  return (event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event.Key.Key)) ||
         (event.Type == ImGuiInputEventType_MouseButton && event.MouseButton.Down) ||
         event.Type == ImGuiInputEventType_MouseWheel;
}

bool changes_modifier(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_Key && is_modifier(event.Key.Key);
}

bool is_typed(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_Text || (event.Type == ImGuiInputEventType_Key && event.Key.Down);
}

}  // namespace

void start_frame_with_input() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  // Dear ImGui would apply a press and a later change of modifiers in one frame, and so turn a quick Ctrl+O
  // into a plain O. Such a change, and what follows it, waits for the next frame.
  ImGuiInputEvent* first_held =
      std::find_if(std::find_if(queue.begin(), queue.end(), is_press), queue.end(), changes_modifier);
  if (std::exchange(are_keys_held, false)) first_held = std::find_if(queue.begin(), first_held, is_typed);
  const std::vector<ImGuiInputEvent> held(first_held, queue.end());
  queue.shrink(static_cast<int>(first_held - queue.begin()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : held) queue.push_back(event);
}

void hold_keys_for_a_frame() { are_keys_held = true; }

bool has_queued_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

}  // namespace isolens::gui
