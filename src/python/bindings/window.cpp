// The window, on a thread of its own, so that Python goes on running beside it.
#include <thread>

#include "gui/viewer.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/scene_edits.h"
#include "python/bindings/shared_backends.h"
#include "python/bindings/volumes.h"

namespace isolens::python {
namespace {

class WindowThread {
 public:
  WindowThread(const Scene& scene, const BackendFlags& flags, bool fits_window) {
    const gui::ViewerOptions options{.backend = parse_backend_flags(flags), .fit_window = fits_window};
    std::promise<std::shared_ptr<gui::Viewer>> opening;
    auto opened = opening.get_future();
    // Until the window is open, there is nothing that Ctrl+C could close.
    const ReleasedGil released;
    closed_ = std::async(std::launch::async, [&scene, options, opening = std::move(opening)]() mutable {
      std::shared_ptr<gui::Viewer> viewer;
      try {
        viewer = std::make_shared<gui::Viewer>(scene, options);
      } catch (...) {
        opening.set_exception(std::current_exception());
        return;
      }
      opening.set_value(viewer);
      viewer->run();
    });
    try {
      viewer_ = opened.get();
    } catch (...) {
      // The thread may need the GIL to let go of an array, so it must end while this one is without it.
      closed_.wait();
      throw;
    }
  }
  WindowThread(const WindowThread&) = delete;
  WindowThread& operator=(const WindowThread&) = delete;
  ~WindowThread() { close(); }

  bool is_open() const { return viewer_->is_open(); }

  /// Returns once the window has gone.
  void close() {
    const ReleasedGil released;
    viewer_->close();
    closed_.wait();
  }

  /// Throws what ended the window, if the user did not.
  void wait() const {
    wait_for(closed_);
    closed_.get();
  }

  /// It holds every edit and update so far.
  Scene scene() {
    try {
      return answer_of(viewer_->edit([](const Scene& now) { return now; }, gui::Undoable::no));
    } catch (const gui::WindowClosed&) {
      return viewer_->scene();
    }
  }

  Scene published_scene() const { return viewer_->scene(); }

  nb::list edit(SceneSettings settings) {
    return to_python(answer_of(viewer_->edit(
        [settings = std::move(settings)](Scene& scene) { return edit_keeping_insides(scene, settings); })));
  }

  void look_as(const Scene& other) {
    answer_of(viewer_->edit([camera = other.camera()](Scene& scene) { scene.camera() = camera; }));
  }

  /// This does not wait, so that a slow picture never holds up a simulation.
  void update(size_t index, const VolumeHandle& handle) {
    const Scene shown = viewer_->scene();
    if (index < shown.sources.size()) viewer_->update_volume(shown.sources[index].id, handle.volume);
  }

 private:
  template <class Result>
  static Result answer_of(std::future<Result> future) {
    wait_for(future);
    return future.get();
  }

  std::shared_ptr<gui::Viewer> viewer_;
  std::shared_future<void> closed_;
};

}  // namespace

void bind_window(nb::module_& module) {
  nb::class_<WindowThread>(module, "Window")
      .def(nb::init<const Scene&, const BackendFlags&, bool>())
      .def("is_open", &WindowThread::is_open)
      .def("close", &WindowThread::close)
      .def("wait", &WindowThread::wait)
      .def("scene", &WindowThread::scene)
      .def("published_scene", &WindowThread::published_scene)
      .def("edit", &WindowThread::edit)
      .def("look_as", &WindowThread::look_as)
      .def("update", &WindowThread::update);
}

}  // namespace isolens::python
