#include "core/os/signals.h"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace isolens::os {
namespace {

// A signal handler has no other way to reach anything.
std::atomic<Progress*> interruptible = nullptr;

void cancel_job(int /*signal*/) {
  std::signal(SIGINT, SIG_DFL);
  // NOLINTNEXTLINE(bugprone-signal-handler): both calls only touch lock-free atomics.
  if (Progress* const progress = interruptible.load()) progress->cancel();
}

}  // namespace

void ignore_file_size_signal() { std::signal(SIGXFSZ, SIG_IGN); }

CancelOnInterrupt::CancelOnInterrupt(Progress& progress) : earlier_handler_(std::signal(SIGINT, SIG_IGN)) {
  interruptible = &progress;
  if (earlier_handler_ != SIG_IGN) std::signal(SIGINT, cancel_job);
}

CancelOnInterrupt::~CancelOnInterrupt() {
  std::signal(SIGINT, earlier_handler_);
  interruptible = nullptr;
}

void exit_as_interrupted() {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
  std::_Exit(128 + SIGINT);
}

}  // namespace isolens::os
