#include "base/os/ending.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace isolens::os {

void handle_interrupts(void (*handler)(int signal)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
  }
}

void kill_and_wait(int process_id) {
  if (kill(process_id, SIGKILL) == 0) waitpid(process_id, nullptr, 0);
}

void remove_file(const char* file) { unlink(file); }

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace isolens::os
