// The window, as an object that other threads can edit.
//
//   gui::Viewer viewer(make_scene(first_volume));
//   std::jthread simulation([&] {
//     viewer.edit([](Scene& scene) { scene.cap = true; });
//     const SourceId source = viewer.scene().sources.front().id;
//     while (viewer.is_open()) viewer.update_volume(source, next_volume());
//   });
//   viewer.run();
#pragma once

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "app/open.h"
#include "gui/session/edit_queue.h"
#include "gui/viewer_options.h"

namespace isolens::gui {

/// What the window opens in the background once it is up. A failure is shown there, and throws nothing.
struct ViewerInput {
  /// Anything that `app::open` takes, or nothing for the default sample.
  std::string input;
  ReadOptions read_options;
  std::vector<AddedVolume> additions;
  /// These are applied to the scene once it has loaded.
  SceneSettings settings;
  /// The camera frames exactly what is drawn.
  bool fits_view = false;
  bool allows_network = false;
};

class OpenWindow;

/// The thread that makes a viewer owns its window: it calls `run` or `step`, and destroys the viewer if the
/// window is still open. A process has one window at a time, and may open another once that has closed.
class Viewer {
 public:
  /// Both throw NoDisplay, or kernels::BackendError when a back end or a present path that was asked for by
  /// name is not there, or std::logic_error while another window is open.
  explicit Viewer(const ViewerInput& input, const ViewerOptions& options = {});
  /// A volume with no file is not reloaded, and its scene is not kept as the last view.
  explicit Viewer(Scene scene, const ViewerOptions& options = {});
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  /// Returns when the window has closed.
  void run();
  /// Handles input and edits, and draws a frame if one is due, for a caller with an event loop of its own. It
  /// sleeps at most `seconds` while there is nothing to do. Returns false once the window has closed.
  bool step(double seconds = 0);

  // Any thread may call the functions below.

  /// Has the window's thread call `function(Scene&)`, after earlier edits and once the input has loaded. The
  /// future gives its result or its exception, or WindowClosed. An edit that throws, or that makes a scene
  /// which `app::check_scene` refuses, changes nothing. New items get their ids afterwards. The window stands
  /// still while the function runs, and its own thread must not wait for the future.
  template <class Function>
  auto edit(Function function, Undoable undoable = Undoable::yes) {
    return edits_.post(std::move(function), undoable);
  }
  /// Puts new data in the place of one of the scene's volumes, and keeps the camera and the levels. This is
  /// no step to undo. The future gives false if a newer update overtook it, so a stream of them never piles
  /// up. For voxels that were changed in place, pass the same volume again, or just call its `mark_changed`.
  /// Nothing may read an array while it is written, and the window's background work does not stop for that.
  /// So a stream of updates must give a new array each time.
  std::future<bool> update_volume(SourceId source, std::shared_ptr<const Volume> volume) {
    return edits_.post_volume(source, std::move(volume));
  }
  /// Returns the scene as of the last frame or edit, without waiting. It still works after the window closed.
  Scene scene() const { return edits_.published_scene(); }
  /// Returns at once. The window goes away in the next step of its thread.
  void close() { edits_.close(); }
  bool is_open() const { return edits_.is_open(); }

 private:
  void tear_down();

  EditQueue edits_;
  std::unique_ptr<OpenWindow> window_;
};

}  // namespace isolens::gui
