#include "gui/window/window.h"

// glad must come before the GL header that GLFW's includes.
#include <glad/glad.h>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <thread>

#include "base/embedded.h"
#include "base/os/platform.h"
#include "base/os/shared_library.h"
#include "gui/state/preferences.h"
#include "gui/viewer_options.h"
#include "gui/widgets/theme.h"
#include "gui/window/input_queue.h"

namespace isolens::gui {
namespace {

/// Dear ImGui's own 0.3 s is shorter than what most desktops allow.
constexpr float double_click_seconds = 0.4F;

constexpr ImVec2 preferred_size(1440, 900);
constexpr ImVec2 smallest_size(680, 450);
constexpr ImVec2 frame_size(16, 40);
constexpr double longest_side = 16384;

/// Returns the stored size or the preferred one, limited to the screen. There may be no monitor at all.
ImVec2 first_size(const Preferences& preferences) {
  float scale = 1;
  int width = 0;
  int height = 0;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    scale = std::max(ImGui_ImplGlfw_GetContentScaleForMonitor(monitor), 1.0F);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    if (os::is_windows) {
      // There nothing keeps a window's frame on the screen.
      width -= static_cast<int>(scale * frame_size.x);
      height -= static_cast<int>(scale * frame_size.y);
    }
    if (is_on_wayland()) {
      // There the screen is measured in pixels, and a window in logical units. Nor is the room known that
      // panels and the title bar leave.
      constexpr float free_share = 0.9F;
      float density = 1;
      glfwGetMonitorContentScale(monitor, &density, nullptr);
      width = static_cast<int>(free_share * static_cast<float>(width) / density);
      height = static_cast<int>(free_share * static_cast<float>(height) / density);
    }
  }
  const auto side = [&](std::string_view name, float preferred, float smallest, int screen) {
    const double length = preferences.number(name, preferred * scale, smallest * scale, longest_side);
    return static_cast<float>(screen > 0 ? std::min<double>(length, screen) : length);
  };
  return {side("width", preferred_size.x, smallest_size.x, width),
          side("height", preferred_size.y, smallest_size.y, height)};
}

GLFWwindow* create_window(Desktop& desktop, const Preferences& preferences) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_MAXIMIZED, preferences.flag("maximised", false) ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "isolens");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "isolens");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "isolens");
#endif
  ImVec2 size = first_size(preferences);
  if (GLFWmonitor* const monitor = glfwGetPrimaryMonitor(); os::is_windows && monitor != nullptr) {
    // The window then keeps its apparent size on a monitor of another density, and GLFW scales its first
    // size.
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    size /= ImGui_ImplGlfw_GetContentScaleForMonitor(monitor);
  }
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "isolens", nullptr, nullptr);
  if (window != nullptr) return window;
  const std::string failure = with_glfw_error("the display has no OpenGL 3.3");
  if (!desktop.try_next_platform()) throw NoDisplay(failure);
  return create_window(desktop, preferences);
}

double refresh_seconds() {
  constexpr int usual_rate = 60;
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return 1.0 / std::max(mode != nullptr ? mode->refreshRate : 0, usual_rate);
}

/// Windows would put it further down than there is room for.
void centre_on_screen(GLFWwindow* window) {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr || glfwGetWindowAttrib(window, GLFW_MAXIMIZED) != 0) return;
  std::array<int, 4> area{};
  std::array<int, 2> size{};
  int title = 0;
  glfwGetMonitorWorkarea(monitor, area.data(), &area[1], &area[2], &area[3]);
  glfwGetWindowSize(window, size.data(), &size[1]);
  glfwGetWindowFrameSize(window, nullptr, &title, nullptr, nullptr);
  glfwSetWindowPos(window, area[0] + (area[2] - size[0]) / 2, area[1] + (area[3] - size[1] + title) / 2);
}

void set_icon(GLFWwindow* window) {
  const std::string_view file = embedded::icon_png();
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0) return;
  png.format = PNG_FORMAT_RGBA;
  std::vector<unsigned char> pixels(size_t{4} * png.width * png.height);
  if (png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr) == 0) return;
  const GLFWimage icon{static_cast<int>(png.width), static_cast<int>(png.height), pixels.data()};
  glfwSetWindowIcon(window, 1, &icon);
}

/// Dear ImGui recovers from misuse, which would otherwise go unnoticed.
void log_misuse(ImGuiContext* /*context*/, void* /*user_data*/, const char* message) {
  std::cerr << "isolens: fault in the interface: " << message << '\n';
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Window::Window(Desktop& desktop, const Preferences& preferences)
    : handle_(create_window(desktop, preferences), glfwDestroyWindow) {
  glfwGetWindowSize(handle_.get(), &size_.front(), &size_.back());
  if (os::is_windows) centre_on_screen(handle_.get());
  glfwMakeContextCurrent(handle_.get());
  if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0 || GLAD_GL_VERSION_3_3 == 0) {
    throw NoDisplay("the display has no OpenGL 3.3");
  }
  // On Wayland, GLFW drops a frame that it has waited too long for, and does not say so. That might be the
  // last before the window goes idle, so there the frames are paced by the clock.
  glfwSwapInterval(is_on_wayland() ? 0 : 1);
  set_icon(handle_.get());
  install_callbacks();

  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep the window awake.
  io.MouseDoubleClickTime = double_click_seconds;
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = 0;  // Ctrl+Tab has no windows to choose from.
  ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = 0;
  ImGui::GetCurrentContext()->ErrorCallback = log_misuse;
  load_fonts();
  ImGui_ImplGlfw_InitForOpenGL(handle_.get(), true);
  const bool is_ready = ImGui_ImplOpenGL3_Init("#version 330 core");
  // Dear ImGui keeps the addresses of OpenGL's functions for any later window, but GLFW unloads them with
  // this one.
  for (const char* library : {"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libOpenGL.so.0"})
    os::keep_loaded(library);
  if (!is_ready) {
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    throw NoDisplay("Dear ImGui cannot use the display's OpenGL");
  }
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

void Window::install_callbacks() {
  GLFWwindow* handle = handle_.get();
  const auto note_change = [](GLFWwindow* window, auto...) { owner_of(window).has_changed_ = true; };
  glfwSetWindowUserPointer(handle, this);
  glfwSetWindowRefreshCallback(handle, note_change);
  glfwSetFramebufferSizeCallback(handle, note_change);
  glfwSetWindowContentScaleCallback(handle, note_change);
  glfwSetWindowIconifyCallback(handle, note_change);
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
    // GLFW frees the paths when this returns.
    owner_of(window).dropped_paths_.assign(paths, paths + count);
    owner_of(window).has_changed_ = true;
  });
}

void Window::make_current() {
  if (glfwGetCurrentContext() != handle_.get()) glfwMakeContextCurrent(handle_.get());
}

bool Window::should_close() const { return glfwWindowShouldClose(handle_.get()) != 0; }

bool Window::is_minimised() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle_.get(), &width, &height);
  return width <= 0 || height <= 0 || glfwGetWindowAttrib(handle_.get(), GLFW_ICONIFIED) != 0;
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(handle_.get(), title_.c_str());
}

void Window::store_size(Preferences& preferences) {
  std::array<int, 2> size{};
  glfwGetWindowSize(handle_.get(), &size.front(), &size.back());
  if (std::exchange(size_, size) == size) return;
  const bool is_maximised = glfwGetWindowAttrib(handle_.get(), GLFW_MAXIMIZED) != 0;
  preferences.set_flag("maximised", is_maximised);
  if (is_maximised) return;
  preferences.set("width", size.front());
  preferences.set("height", size.back());
}

void Window::begin_frame() {
  // The scale is 1 where the framebuffer is denser than the window's coordinates instead, as on Wayland.
  const float scale = std::clamp(ImGui_ImplGlfw_GetContentScaleForWindow(handle_.get()), 1.0F, 8.0F);
  if (scale != content_scale_) {
    content_scale_ = scale;
    apply_theme(scale);
    glfwSetWindowSizeLimits(handle_.get(), static_cast<int>(px(smallest_size.x)),
                            static_cast<int>(px(smallest_size.y)), GLFW_DONT_CARE, GLFW_DONT_CARE);
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  start_frame_with_input();
}

void Window::end_frame(const std::function<void()>& draw_beneath) {
  ImGui::Render();
  if (ImGui::GetCurrentContext()->DebugDrawIdConflictsId != 0)
    log_misuse(nullptr, nullptr, "two controls have one id");
  if (!std::exchange(is_shown_, true)) glfwShowWindow(handle_.get());
  const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(colours::backdrop);
  glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_beneath();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(handle_.get());
  if (is_on_wayland()) {
    std::this_thread::sleep_for(std::chrono::duration<double>(next_frame_time_ - seconds_now()));
    next_frame_time_ = seconds_now() + refresh_seconds();
  }
}

bool is_animating() {
  const float dimming = ImGui::GetCurrentContext()->DimBgRatio;
  return dimming > 0 && dimming < 1;
}

}  // namespace isolens::gui
