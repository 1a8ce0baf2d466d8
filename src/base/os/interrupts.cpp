#include "base/os/interrupts.h"

#include <array>
#include <atomic>

#include "base/os/ending.h"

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

constinit Slots<const std::filesystem::path::value_type*> files;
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
    if (const int process = slot.exchange(0); process > 0) kill_and_wait(process);
  }
  for (const auto& slot : files.all) {
    if (const auto* const file = slot.load()) remove_file(file);
  }
  end_by(signal);
}

}  // namespace

void tidy_up_on_interrupt() { handle_interrupts(tidy_up_and_end); }

RemovedOnInterrupt::RemovedOnInterrupt(const std::filesystem::path& file) : file_(file.native()) {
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
