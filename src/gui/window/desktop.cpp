#include "gui/window/desktop.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "base/os/shared_library.h"
#include "gui/viewer_options.h"

namespace isolens::gui {
namespace {

/// GLFW and Dear ImGui keep their state in globals, so two windows cannot share a process.
std::atomic<bool> is_desktop_open = false;

bool is_set(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

/// Returns the platforms to try, with the best one last.
std::vector<int> platforms_to_try() {
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) != GLFW_TRUE) return {GLFW_ANY_PLATFORM};
  // Wayland's library prints a puzzling error when it is tried where there is no Wayland.
  if (!is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET")) return {GLFW_PLATFORM_X11};
  if (!is_set("DISPLAY")) return {GLFW_PLATFORM_WAYLAND};
  const char* const session = std::getenv("XDG_SESSION_TYPE");
  if (session != nullptr && std::string_view(session) == "x11")
    return {GLFW_PLATFORM_WAYLAND, GLFW_PLATFORM_X11};
  // GNOME and Weston leave the title bar to the program, and GLFW draws a proper one only through libdecor.
  if (!os::has_shared_library("libdecor-0.so.0")) return {GLFW_PLATFORM_WAYLAND, GLFW_PLATFORM_X11};
  return {GLFW_PLATFORM_X11, GLFW_PLATFORM_WAYLAND};
}

}  // namespace

Desktop::Desktop() : platforms_(platforms_to_try()) {
  if (is_desktop_open.exchange(true))
    throw std::logic_error("a process can have only one isolens window at a time");
  if (try_next_platform()) return;
  is_desktop_open = false;
  throw NoDisplay(with_glfw_error("there is no display"));
}

Desktop::~Desktop() {
  glfwTerminate();
  is_desktop_open = false;
}

bool Desktop::try_next_platform() {
  const std::scoped_lock lock(mutex_);
  while (!platforms_.empty()) {
    glfwTerminate();
    glfwInitHint(GLFW_PLATFORM, platforms_.back());
    platforms_.pop_back();
    if (glfwInit() == GLFW_TRUE) return true;
  }
  return false;
}

void Desktop::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  glfwPostEmptyEvent();
}

bool Desktop::wait(double seconds) {
  if (seconds <= 0 || is_woken_) {
    glfwPollEvents();
  } else if (std::isinf(seconds)) {
    glfwWaitEvents();
  } else {
    glfwWaitEventsTimeout(seconds);
  }
  return is_woken_.exchange(false);
}

bool is_on_wayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }

double seconds_now() { return glfwGetTime(); }

std::string with_glfw_error(const std::string& message) {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? message : message + " (" + description + ")";
}

}  // namespace isolens::gui
