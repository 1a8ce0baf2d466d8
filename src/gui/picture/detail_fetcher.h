#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "gui/jobs/background_job.h"
#include "render/detail/detail_plan.h"

namespace isolens::gui {

/// Reads what the view needs of large volumes, on a thread of its own, so that pictures need not wait for it.
class DetailFetcher {
 public:
  struct State {
    /// It is the best so far, and may be for an earlier scene.
    std::shared_ptr<const DetailPlan> plan = std::make_shared<DetailPlan>();
    bool is_finished = true;
    /// Says why the plan for the latest scene will not be finished.
    std::string error;
  };

  /// `on_change` is called from the fetcher's thread.
  DetailFetcher(std::shared_ptr<BlockCache> blocks, Wake on_change);
  DetailFetcher(const DetailFetcher&) = delete;
  DetailFetcher& operator=(const DetailFetcher&) = delete;
  ~DetailFetcher();

  /// A draft lets the plan that is under way finish, so that a long drag gets sharper too.
  void follow(Scene scene, bool is_draft);
  State state() const;

 private:
  void work();
  void fetch(const Scene& scene, const DetailPlan& earlier, const Progress& progress);
  void publish(DetailPlan plan, const Progress& progress);

  std::shared_ptr<BlockCache> blocks_;
  Wake on_change_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Scene> latest_;
  bool has_request_ = false;
  bool is_stopping_ = false;
  /// It is null while nothing is being read.
  Progress* progress_ = nullptr;
  State state_;
  std::jthread thread_;
};

}  // namespace isolens::gui
