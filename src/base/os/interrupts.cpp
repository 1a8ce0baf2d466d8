#include "base/os/interrupts.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace isolens::os {
namespace {

/// A signal handler can take no lock, so each entry has a slot of its own. With none free, it is left out.
template <class Entry>
struct Slots {
  static constexpr size_t count = 256;

  std::array<std::atomic<Entry>, count> all{};

  void replace(Entry from, Entry to) {
    for (std::atomic<Entry>& slot : all) {
      if (Entry expected = from; slot.compare_exchange_strong(expected, to)) return;
    }
  }
};

constinit Slots<const char*> files;
constinit Slots<int> processes;
constinit std::atomic<Progress*> cancellable = nullptr;
constinit std::atomic<int> deferred_signal = 0;

void tidy_up_and_end(int signal) {
  if (Progress* const progress = cancellable.exchange(nullptr)) {
    deferred_signal = signal;
    return progress->cancel();
  }
  for (std::atomic<int>& slot : processes.all) {
    // Until it has gone, a child could still make its file anew.
    if (const int process = slot.exchange(0); process > 0 && kill(process, SIGKILL) == 0)
      waitpid(process, nullptr, 0);
  }
  for (std::atomic<const char*>& slot : files.all) {
    if (const char* const file = slot.load()) unlink(file);
  }
  // Dying of the signal stops a shell's loop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void tidy_up_on_interrupt() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = tidy_up_and_end;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
  }
}

RemovedOnInterrupt::RemovedOnInterrupt(const std::filesystem::path& file) : file_(file.string()) {
  files.replace(nullptr, file_.c_str());
}

RemovedOnInterrupt::~RemovedOnInterrupt() { files.replace(file_.c_str(), nullptr); }

KilledOnInterrupt::KilledOnInterrupt(int process_id) : process_id_(process_id) {
  processes.replace(0, process_id);
}

KilledOnInterrupt::~KilledOnInterrupt() { processes.replace(process_id_, 0); }

CancelledOnInterrupt::CancelledOnInterrupt(Progress& progress) { cancellable = &progress; }

CancelledOnInterrupt::~CancelledOnInterrupt() {
  cancellable = nullptr;
  if (const int signal = deferred_signal.exchange(0); signal != 0) tidy_up_and_end(signal);
}

}  // namespace isolens::os
