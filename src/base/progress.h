#pragma once

#include <atomic>
#include <exception>

namespace isolens {

class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// A long job shares one with whoever watches it from another thread.
class Progress {
 public:
  /// The job calls this. It throws Cancelled once `cancel` was called.
  void report(double fraction) {
    check();
    fraction_ = fraction;
  }
  /// Throws in the same way, for a job that has nothing new to report.
  void check() const {
    if (cancelled_) throw Cancelled();
  }

  double fraction() const { return fraction_; }
  bool is_cancelled() const { return cancelled_; }
  void cancel() { cancelled_ = true; }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace isolens
