#include "tests/window/virtual_display.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>

#include "tests/support/tested_program.h"

// Xlib comes last, since its macros have common words for names.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>
#include <X11/keysym.h>

namespace isolens::test {
namespace {

/// Wine's desktop keeps the size of the display that it began with, so each display gets a new one.
void stop_wine(const ScratchFolder& scratch) {
  for (const char* const order : {"--kill", "--wait"}) {
    Process server({find_program("wineserver").value().string(), order}, {}, scratch.path(), scratch / "log");
    eventually([&] { return server.exit_code().has_value(); });
  }
}

/// Wine takes the density from its registry, and not from the display.
void set_density_of_wine(int dots_per_inch, const std::string& display, const ScratchFolder& scratch) {
  Process editor({find_program("wine").value().string(), "reg", "add", R"(HKCU\Control Panel\Desktop)", "/v",
                  "LogPixels", "/t", "REG_DWORD", "/d", std::to_string(dots_per_inch), "/f"},
                 {{"DISPLAY", display}}, scratch.path(), scratch / "log");
  eventually([&] { return editor.exit_code().has_value(); });
  if (editor.exit_code() != 0) FAIL("Wine's density was not set: " << scratch.read("log"));
}

}  // namespace

struct VirtualDisplay::Connection {
  std::unique_ptr<Display, int (*)(Display*)> handle;

  Display* display() const { return handle.get(); }
  Window root() const { return DefaultRootWindow(display()); }
  Atom atom(const char* name) const { return XInternAtom(display(), name, False); }
  void sync() const { XSync(display(), False); }

  /// Returns the window that is on the screen.
  Window window() const {
    Window unused = 0;
    Window* children = nullptr;
    unsigned int count = 0;
    XQueryTree(display(), root(), &unused, &unused, &children, &count);
    Window found = 0;
    for (unsigned int i = 0; i < count; ++i) {
      XWindowAttributes attributes{};
      XGetWindowAttributes(display(), children[i], &attributes);
      if (attributes.map_state == IsViewable) found = children[i];
    }
    XFree(children);
    if (found == 0) FAIL("no window is on the screen");
    return found;
  }

  void set_text_property(Window owner, Atom property, Atom type, const std::string& text) const {
    XChangeProperty(display(), owner, property, type, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  }

  void set_key(KeySym symbol, bool is_down) const {
    XTestFakeKeyEvent(display(), XKeysymToKeycode(display(), symbol), is_down ? True : False, 1);
    sync();
  }
};

VirtualDisplay::VirtualDisplay(glm::ivec2 size, int content_scale) {
  const auto program = find_program("Xvfb");
  if (!program) SKIP("the window tests need Xvfb, which is not in PATH");
  // On Windows the program leaves this much room for its window's frame.
  if (tests_windows_program()) size += content_scale * glm::ivec2(16, 40);

  // Xvfb picks a free number, and writes it here once it is ready.
  const int number_file = open((scratch_.path() / "number").c_str(), O_WRONLY | O_CREAT, 0600);
  server_.emplace(
      std::vector<std::string>{program->string(), "-displayfd", std::to_string(number_file), "-screen", "0",
                               fmt::format("{}x{}x24", size.x, size.y), "-nolisten", "tcp", "-noreset"},
      std::map<std::string, std::string>{}, scratch_.path(), scratch_.path() / "log");
  close(number_file);
  eventually([&] { return scratch_.read("number").ends_with('\n') || server_->exit_code(); });
  const std::string number = scratch_.read("number");
  if (number.empty()) FAIL("Xvfb did not start: " << scratch_.read("log"));

  name_ = fmt::format(":{}", std::stoi(number));
  connection_ = std::make_unique<Connection>(Connection{{XOpenDisplay(name_.c_str()), XCloseDisplay}});
  if (!connection_->handle) FAIL("cannot connect to Xvfb");
  XAutoRepeatOff(connection_->display());
  connection_->set_text_property(connection_->root(), XA_RESOURCE_MANAGER, XA_STRING,
                                 fmt::format("Xft.dpi:\t{}\n", 96 * content_scale));
  connection_->sync();
  if (tests_windows_program()) {
    stop_wine(scratch_);
    set_density_of_wine(96 * content_scale, name_, scratch_);
  }
}

VirtualDisplay::~VirtualDisplay() = default;

void VirtualDisplay::move_pointer(glm::ivec2 point) {
  Window child = 0;
  glm::ivec2 on_screen{};
  XTranslateCoordinates(connection_->display(), connection_->window(), connection_->root(), point.x, point.y,
                        &on_screen.x, &on_screen.y, &child);
  XTestFakeMotionEvent(connection_->display(), 0, on_screen.x, on_screen.y, CurrentTime);
  connection_->sync();
  pointer_ = point;
}

void VirtualDisplay::set_button(Button button, bool is_down) {
  XTestFakeButtonEvent(connection_->display(), static_cast<unsigned int>(button), is_down ? True : False,
                       CurrentTime);
  connection_->sync();
}

void VirtualDisplay::set_key(const std::string& key, bool is_down) {
  connection_->set_key(XStringToKeysym(key.c_str()), is_down);
}

void VirtualDisplay::type(const std::string& text) {
  for (const unsigned char character : text) {
    const auto symbol = static_cast<KeySym>(character);
    int count = 0;
    KeySym* symbols = XGetKeyboardMapping(connection_->display(),
                                          XKeysymToKeycode(connection_->display(), symbol), 1, &count);
    const bool needs_shift = symbols[0] != symbol;
    XFree(symbols);
    if (needs_shift) connection_->set_key(XK_Shift_L, true);
    connection_->set_key(symbol, true);
    connection_->set_key(symbol, false);
    if (needs_shift) connection_->set_key(XK_Shift_L, false);
  }
}

void VirtualDisplay::drop_file(const std::filesystem::path& file) {
  const Connection& x = *connection_;
  const Window target = x.window();
  const Window source = XCreateSimpleWindow(x.display(), x.root(), 0, 0, 1, 1, 0, 0, 0);
  const Atom uri_list = x.atom("text/uri-list");
  XSetSelectionOwner(x.display(), x.atom("XdndSelection"), source, CurrentTime);
  const auto send = [&](const char* message, long second, long third) {
    XEvent event{.xclient = {.type = ClientMessage,
                             .window = target,
                             .message_type = x.atom(message),
                             .format = 32,
                             .data = {.l = {static_cast<long>(source), second, third}}}};
    XSendEvent(x.display(), target, False, NoEventMask, &event);
  };
  constexpr long protocol_version = 5;
  send("XdndEnter", protocol_version << 24, static_cast<long>(uri_list));
  send("XdndDrop", 0, CurrentTime);

  XEvent event{};
  REQUIRE(eventually([&] { return XCheckTypedEvent(x.display(), SelectionRequest, &event) != 0; }));
  const XSelectionRequestEvent request = event.xselectionrequest;
  std::string uri = "file://";
  for (const char byte : file.string())
    uri += byte == '/' ? "/" : fmt::format("%{:02X}", static_cast<uint8_t>(byte));
  x.set_text_property(request.requestor, request.property, uri_list, uri + "\r\n");
  XEvent reply{.xselection = {.type = SelectionNotify,
                              .requestor = request.requestor,
                              .selection = request.selection,
                              .target = uri_list,
                              .property = request.property,
                              .time = request.time}};
  XSendEvent(x.display(), request.requestor, False, NoEventMask, &reply);
  x.sync();
}

void VirtualDisplay::resize_window(glm::ivec2 size) {
  XResizeWindow(connection_->display(), connection_->window(), size.x, size.y);
  connection_->sync();
}

std::string VirtualDisplay::window_title() const {
  XTextProperty property{};
  XGetTextProperty(connection_->display(), connection_->window(), &property,
                   connection_->atom("_NET_WM_NAME"));
  std::string title(property.value, property.value + property.nitems);
  XFree(property.value);
  return title;
}

Image VirtualDisplay::grab(glm::ivec2 corner, glm::ivec2 size) const {
  XImage* grabbed = XGetImage(connection_->display(), connection_->window(), corner.x, corner.y, size.x,
                              size.y, AllPlanes, ZPixmap);
  Image image{size.x, size.y};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const unsigned long pixel = XGetPixel(grabbed, x, y);
      image.pixels.push_back(
          {static_cast<uint8_t>(pixel >> 16), static_cast<uint8_t>(pixel >> 8), static_cast<uint8_t>(pixel)});
    }
  }
  XDestroyImage(grabbed);
  return image;
}

}  // namespace isolens::test
