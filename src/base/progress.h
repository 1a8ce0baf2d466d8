#pragma once

#include <atomic>
#include <exception>

namespace isolens {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// Shared between a long job and whoever watches it from another thread.
class Progress {
 public:
  /// For the job. Throws Cancelled once `cancel` was called.
  void report(double fraction) {
    check();
    fraction_ = fraction;
  }
  /// The same, with nothing new to report.
  void check() const {
    if (cancelled_) throw Cancelled();
  }

  double fraction() const { return fraction_; }
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace isolens
