#include "base/os/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <tuple>

namespace isolens::os {
namespace {

bool is_output_lost = false;

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

}  // namespace

bool stderr_is_terminal() { return is_console(STD_ERROR_HANDLE); }

void prepare_terminal() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  // The code page belongs to the console, which the shell goes on using.
  static const UINT earlier = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit([] { SetConsoleOutputCP(earlier); });
}

void close_own_terminal() {
  is_output_lost = GetStdHandle(STD_ERROR_HANDLE) == nullptr;
  if (DWORD only = 0; stderr_is_terminal() && GetConsoleProcessList(&only, 1) == 1) {
    // Otherwise the streams would keep handles that the system may give to other files.
    for (std::FILE* const stream : {stdout, stderr}) std::ignore = std::freopen("NUL", "w", stream);
    FreeConsole();
    is_output_lost = true;
  }
}

bool show_without_terminal(const std::string& message) {
  if (is_output_lost) MessageBoxA(nullptr, message.c_str(), "isolens", MB_OK | MB_ICONERROR);
  return is_output_lost;
}

}  // namespace isolens::os
