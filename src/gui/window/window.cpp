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
#include <cstdlib>
#include <iostream>

#include "gui/state/preferences.h"
#include "gui/viewer_options.h"
#include "gui/widgets/theme.h"
#include "gui/window/embedded.h"

namespace isolens::gui {
namespace {

/// Dear ImGui's own 0.3 s is shorter than what most desktops allow.
constexpr float double_click_seconds = 0.4F;

constexpr ImVec2 preferred_size(1440, 900);
constexpr ImVec2 smallest_size(680, 450);
constexpr double longest_side = 16384;

/// GLFW and Dear ImGui keep their state in globals, so two windows cannot share a process.
std::atomic<bool> is_desktop_open = false;

std::string with_glfw_error(const std::string& message) {
  const char* description = nullptr;
  glfwGetError(&description);
  return description == nullptr ? message : message + " (" + description + ")";
}

/// Returns the stored size or the preferred one, limited to the screen. There may be no monitor at all.
ImVec2 first_size(const Preferences& preferences) {
  float scale = 1;
  int width = 0;
  int height = 0;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    scale = std::max(ImGui_ImplGlfw_GetContentScaleForMonitor(monitor), 1.0F);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  }
  const auto side = [&](std::string_view name, float preferred, float smallest, int screen) {
    const double length = preferences.number(name, preferred * scale, smallest * scale, longest_side);
    return static_cast<float>(screen > 0 ? std::min<double>(length, screen) : length);
  };
  return {side("width", preferred_size.x, smallest_size.x, width),
          side("height", preferred_size.y, smallest_size.y, height)};
}

GLFWwindow* create_window(const Preferences& preferences) {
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
  const ImVec2 size = first_size(preferences);
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "isolens", nullptr, nullptr);
  if (window == nullptr) throw NoDisplay(with_glfw_error("the display has no OpenGL 3.3"));
  return window;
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

bool is_modifier(ImGuiKey key) {
  return (key & ImGuiMod_Mask_) != 0 || (key >= ImGuiKey_LeftCtrl && key <= ImGuiKey_RightSuper);
}

/// Dear ImGui would apply a press and a later change of modifiers in one frame, and so turn a quick Ctrl+O
/// into a plain O. Such a change, and what follows it, waits for the next frame.
void start_frame_with_modifiers_as_pressed() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  const auto* press = std::find_if(queue.begin(), queue.end(), [](const ImGuiInputEvent& event) {
    return (event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event.Key.Key)) ||
           (event.Type == ImGuiInputEventType_MouseButton && event.MouseButton.Down);
  });
  const ImGuiInputEvent* end = queue.end();
  const auto* change = std::find_if(press, end, [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && is_modifier(event.Key.Key);
  });
  const std::vector<ImGuiInputEvent> held(change, end);
  queue.shrink(static_cast<int>(change - queue.begin()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : held) queue.push_back(event);
}

/// Dear ImGui recovers from misuse, which would otherwise go unnoticed.
void log_misuse(ImGuiContext* /*context*/, void* /*user_data*/, const char* message) {
  std::cerr << "isolens: fault in the interface: " << message << '\n';
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Desktop::Desktop() {
  if (is_desktop_open.exchange(true))
    throw std::logic_error("a process can have only one isolens window at a time");
#ifdef GLFW_PLATFORM_X11
  // Wayland's library prints a puzzling error when it is tried where there is no Wayland.
  const bool has_wayland =
      std::getenv("WAYLAND_DISPLAY") != nullptr || std::getenv("WAYLAND_SOCKET") != nullptr;
  if (!has_wayland && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  }
#endif

  if (glfwInit() == GLFW_TRUE) return;
  is_desktop_open = false;
  throw NoDisplay(with_glfw_error("there is no display"));
}

Desktop::~Desktop() {
  glfwTerminate();
  is_desktop_open = false;
}

void Desktop::wake() {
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

double seconds_now() { return glfwGetTime(); }

Window::Window(const Preferences& preferences) : handle_(create_window(preferences), glfwDestroyWindow) {
  glfwGetWindowSize(handle_.get(), &size_.front(), &size_.back());
  glfwMakeContextCurrent(handle_.get());
  if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0 || GLAD_GL_VERSION_3_3 == 0) {
    throw NoDisplay("the display has no OpenGL 3.3");
  }
  glfwSwapInterval(1);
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
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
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
  start_frame_with_modifiers_as_pressed();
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
}

bool has_queued_input() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

bool is_animating() {
  const float dimming = ImGui::GetCurrentContext()->DimBgRatio;
  return dimming > 0 && dimming < 1;
}

}  // namespace isolens::gui
