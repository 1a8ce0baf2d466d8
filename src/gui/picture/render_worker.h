#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <type_traits>

#include "app/engine.h"
#include "gui/jobs/background_job.h"
#include "gui/picture/detail_fetcher.h"
#include "render/preview.h"

namespace isolens {
class InterruptibleBackend;
}

namespace isolens::gui {

/// The one thread that uses the engine. Its methods are for the window's thread.
class RenderWorker {
 public:
  struct Result {
    Scene scene;
    /// This is the scene's revision when its picture was begun.
    uint64_t revision = 0;
    /// This is empty after a failure.
    std::optional<Frame> frame;
    std::string error;
    /// The frame is coarser than the scene asks for.
    bool is_preview = false;
    /// Large volumes were drawn before all had been read, or some of them cannot be, for this reason.
    bool is_sharpening = false;
    std::string detail_error;
    /// Pictures are numbered as they are begun, so that counts that come later can name theirs.
    uint64_t number = 0;
  };

  RenderWorker(std::shared_ptr<kernels::Backend> backend, Wake wake);
  RenderWorker(const RenderWorker&) = delete;
  RenderWorker& operator=(const RenderWorker&) = delete;
  /// Finishes every task, but no request.
  ~RenderWorker();

  /// Replaces a request that has not begun. A draft may get a preview. An exact picture that is under way is
  /// given up for a preview, or for another file.
  void request(Scene scene, bool is_draft = false);
  /// Loads the voxels of these scenes in turn, whenever there is nothing else to do. Replaces earlier ones.
  void load_ahead(std::vector<Scene> scenes);

  /// Passes the newest result to `use`, waiting at most `patience` for one that is on its way. From when a
  /// frame in device memory is finished until `use` returns, the worker stands still, so that `use` has the
  /// back end's stream to itself, and its copy never waits behind the next frame's kernels.
  void collect(std::chrono::milliseconds patience, const std::function<void(const Result&)>& use);

  /// A frame that is not counted gets its counts once it has been shown. This gives the newest such result,
  /// which has no pixels. Some are never counted, when newer ones follow closely.
  std::optional<Result> take_counted();
  bool is_counting() const;

  /// Whether a sharper picture of the last request may follow.
  bool is_sharpening() const;

  /// Whether a request has yet to be collected.
  bool is_busy() const;

  /// Runs `function(engine)` ahead of any request. Tasks are never dropped. The future keeps nothing that the
  /// function held, so one that is never read keeps no volume in memory.
  template <class Function>
  auto submit(Function function) {
    using Task = std::packaged_task<std::invoke_result_t<Function, app::Engine&>(app::Engine&)>;
    auto task = std::make_shared<Task>([held = std::move(function)](app::Engine& engine) mutable {
      return Function(std::move(held))(engine);
    });
    auto future = task->get_future();
    add_task([task](app::Engine& engine) { (*task)(engine); });
    return future;
  }

 private:
  void add_task(std::function<void(app::Engine&)> task);
  void work();
  void run_next_task(std::unique_lock<std::mutex>& lock);
  void load_next(std::unique_lock<std::mutex>& lock);
  void render(Result& result, bool is_draft);
  void count(Result& result);
  bool is_count_due() const;
  void count_last_picture(std::unique_lock<std::mutex>& lock);
  void render_request(std::unique_lock<std::mutex>& lock, Scene scene);

  /// Only `engine_` uses this wrapper, so a preview is never interrupted.
  std::shared_ptr<InterruptibleBackend> backend_;
  app::Engine engine_;
  Preview preview_;
  Wake wake_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void(app::Engine&)>> tasks_;
  std::optional<Scene> request_;
  std::vector<Scene> upcoming_;
  std::optional<Result> result_;
  std::optional<Result> uncounted_, counted_;
  bool is_counting_ = false;
  uint64_t pictures_begun_ = 0;
  /// Only the worker's thread uses these two, which tell of the latest count.
  std::chrono::steady_clock::time_point count_time_;
  std::optional<double> count_milliseconds_;
  bool is_draft_ = false;
  bool is_rendering_ = false;
  /// These two describe the picture that is under way.
  std::string rendered_source_;
  bool yields_to_drafts_ = false;
  bool stream_is_lent_ = false;
  bool is_stopping_ = false;

  /// This is the last request, while it has a volume that follows the view. It is drawn again for each new
  /// plan.
  std::optional<Scene> followed_;
  bool has_new_plan_ = false;
  DetailFetcher fetcher_;
  std::jthread thread_;
};

}  // namespace isolens::gui
