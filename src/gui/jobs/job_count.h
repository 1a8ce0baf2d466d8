#pragma once

#include <memory>

namespace isolens::gui {

/// Keeps the window busy until it and all its copies are reset or destroyed. An empty one does not.
using JobToken = std::shared_ptr<const void>;

/// The panels' background jobs that are under way.
class JobCount {
 public:
  [[nodiscard]] JobToken start() const { return original_; }
  bool is_zero() const { return original_.use_count() == 1; }

 private:
  JobToken original_ = std::make_shared<char>();
};

}  // namespace isolens::gui
