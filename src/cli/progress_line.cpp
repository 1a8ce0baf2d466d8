#include "cli/progress_line.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/os/terminal.h"

namespace isolens::cli {
namespace {

using namespace std::chrono_literals;

void show_until_stopped(const std::stop_token& stop, const std::string& label, const Progress& progress) {
  constexpr size_t bar_width = 30;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never_notified;
  int shown_width = 0;
  for (auto pause = 500ms;; pause = 100ms) {
    if (never_notified.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) break;
    const double fraction = std::clamp(progress.fraction(), 0.0, 1.0);
    std::string bar(static_cast<size_t>(fraction * bar_width), '#');
    bar.resize(bar_width, '.');
    shown_width = std::fprintf(stderr, "\r%s [%s] %3.0f%%", label.c_str(), bar.c_str(), 100 * fraction);
  }
  if (shown_width > 0) std::fprintf(stderr, "\r%*s\r", shown_width, "");
}

}  // namespace

ProgressLine::ProgressLine(std::string label, const Progress& progress) {
  if (os::stderr_is_terminal())
    thread_ = std::jthread(show_until_stopped, std::move(label), std::cref(progress));
}

}  // namespace isolens::cli
