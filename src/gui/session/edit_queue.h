#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "scene/scene.h"

namespace isolens::gui {

struct Session;

/// An edit that is not undoable makes no step, and a volume that it replaces is replaced in every step.
enum class Undoable : bool { no, yes };

/// The window closed before an edit had its turn.
class WindowClosed : public std::runtime_error {
 public:
  WindowClosed() : std::runtime_error("the window has closed") {}
};

/// Carries edits from any thread to the window's, and the window's scene back.
class EditQueue {
 public:
  template <class Function, class Result = std::decay_t<std::invoke_result_t<Function&, Scene&>>>
  std::future<Result> post(Function function, Undoable undoable) {
    const auto promise = std::make_shared<std::promise<Result>>();
    std::future<Result> future = promise->get_future();
    auto run = [promise, held = std::make_shared<Function>(std::move(function))](Scene& scene) -> Answer {
      if constexpr (std::is_void_v<Result>) {
        (*held)(scene);
        return [promise] { promise->set_value(); };
      } else {
        return [promise, result = std::make_shared<Result>((*held)(scene))] {
          promise->set_value(std::move(*result));
        };
      }
    };
    push({.run = std::move(run),
          .fail = [promise](const std::exception_ptr& error) { promise->set_exception(error); },
          .undoable = undoable});
    return future;
  }

  /// Takes the place of a waiting update of the same source, whose future then gives false.
  std::future<bool> post_volume(SourceId source, std::shared_ptr<const Volume> volume);

  Scene published_scene() const;
  bool is_open() const;
  /// Fails the waiting edits and all later ones with WindowClosed, and wakes the window for the last time.
  void close();

  // Only the window's thread calls the functions below.

  /// `wake` is called for each edit that is posted.
  void connect(std::function<void()> wake);
  /// Runs the edits that are waiting now. Those that arrive in the middle of a drag join its step to undo.
  void apply(Session& session, bool is_dragging);
  void publish(const Scene& scene);

 private:
  /// Gives the caller its result, which must wait until the scene has been accepted and published.
  using Answer = std::function<void()>;

  struct Edit {
    std::function<Answer(Scene&)> run;
    std::function<void(const std::exception_ptr&)> fail;
    Undoable undoable = Undoable::yes;
    /// Only an update of a volume has these two.
    std::optional<SourceId> source;
    Answer overtake;
  };

  void push(Edit edit);
  std::optional<Edit> pop();

  mutable std::mutex mutex_;
  std::deque<Edit> waiting_;
  std::function<void()> wake_;
  bool is_open_ = true;
  std::shared_ptr<const Scene> published_ = std::make_shared<Scene>();
};

}  // namespace isolens::gui
