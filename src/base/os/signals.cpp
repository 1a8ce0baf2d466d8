#include "base/os/signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

namespace isolens::os {
namespace {

// A signal handler has no other way to reach anything.
std::atomic<Progress*> interruptible = nullptr;
std::atomic<int> received = SIGINT;

/// These come from `kill`, a time limit, or a terminal that closes.
constexpr std::array requests_to_end{SIGTERM, SIGHUP};

void cancel_job(int signal) {
  // The others may come twice for one cause: `timeout` sends its signal to the program, then to its group.
  if (signal == SIGINT) std::signal(SIGINT, SIG_DFL);
  // NOLINTNEXTLINE(bugprone-signal-handler): the atomic is lock-free.
  received = signal;
  // NOLINTNEXTLINE(bugprone-signal-handler): both calls only touch lock-free atomics.
  if (Progress* const progress = interruptible.load()) progress->cancel();
}

/// Leaves any other handler in place, such as the one with which `nohup` ignores a signal.
void swap_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : requests_to_end) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == from) std::signal(signal, to);
  }
}

sigset_t broken_pipe_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  return signals;
}

}  // namespace

void ignore_file_size_signal() { std::signal(SIGXFSZ, SIG_IGN); }

bool is_hangup_ignored() {
  struct sigaction current{};
  return sigaction(SIGHUP, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

BrokenPipeGuard::BrokenPipeGuard() {
  const sigset_t signals = broken_pipe_signal();
  sigset_t earlier;
  pthread_sigmask(SIG_BLOCK, &signals, &earlier);
  was_blocked_ = sigismember(&earlier, SIGPIPE) == 1;
}

BrokenPipeGuard::~BrokenPipeGuard() {
  if (was_blocked_) return;
  const sigset_t signals = broken_pipe_signal();
  sigset_t pending;
  sigpending(&pending);
  // A signal that a write raised is taken here, since unblocking would deliver it.
  if (int taken = 0; sigismember(&pending, SIGPIPE) == 1) sigwait(&signals, &taken);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

CancelOnInterrupt::CancelOnInterrupt(Progress& progress) : earlier_handler_(std::signal(SIGINT, SIG_IGN)) {
  interruptible = &progress;
  if (earlier_handler_ != SIG_IGN) std::signal(SIGINT, cancel_job);
  swap_handlers(SIG_DFL, cancel_job);
}

CancelOnInterrupt::~CancelOnInterrupt() {
  std::signal(SIGINT, earlier_handler_);
  swap_handlers(cancel_job, SIG_DFL);
  interruptible = nullptr;
}

void exit_as_interrupted() {
  std::signal(received, SIG_DFL);
  std::raise(received);
  std::_Exit(128 + received);
}

}  // namespace isolens::os
