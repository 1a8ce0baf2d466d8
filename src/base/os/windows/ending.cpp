#include "base/os/ending.h"

#include <csignal>

#include "base/os/windows/handle.h"

namespace isolens::os {

void handle_interrupts(void (*handler)(int signal)) {
  static void (*const handle)(int) = handler;
  SetConsoleCtrlHandler(
      [](DWORD event) {
        handle(SIGINT);
        // A console that closes ends the program once this returns, so cancelled work gets time to tidy up.
        if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
        return TRUE;
      },
      TRUE);
}

void kill_and_wait(int process_id) {
  const Handle process =
      owned(OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, static_cast<DWORD>(process_id)));
  if (process && TerminateProcess(process.get(), 1) != 0) WaitForSingleObject(process.get(), INFINITE);
}

void remove_file(const wchar_t* file) { DeleteFileW(file); }

void end_by(int /*signal*/) { TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT); }

}  // namespace isolens::os
