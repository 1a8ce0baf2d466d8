#include "base/os/signals.h"

#include <csignal>

namespace isolens::os {
namespace {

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

}  // namespace isolens::os
