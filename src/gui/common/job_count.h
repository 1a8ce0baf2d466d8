#pragma once

#include <memory>

namespace isolens::gui {

/// A job counts as under way until its token and all copies are reset or destroyed. An empty token does not
/// count.
using JobToken = std::shared_ptr<const void>;

/// Counts the jobs that are under way.
class JobCount {
 public:
  [[nodiscard]] JobToken start() const { return original_; }
  bool is_zero() const { return original_.use_count() == 1; }

 private:
  JobToken original_ = std::make_shared<char>();
};

}  // namespace isolens::gui
