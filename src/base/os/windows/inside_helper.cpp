#include "base/os/inside_helper.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>

#include "base/os/transfer_blocking.h"

namespace isolens::os {

ParentChannel::ParentChannel() : output_(_dup(_fileno(stdout))) {
  _dup2(_fileno(stderr), _fileno(stdout));
  _setmode(output_, _O_BINARY);
  _setmode(_fileno(stdin), _O_BINARY);
}

bool ParentChannel::send(std::span<const std::byte> bytes, const Progress& progress,
                         std::chrono::seconds /*timeout*/) {
  return transfer_blocking(output_, bytes, progress, _write);
}

bool ParentChannel::receive(std::span<std::byte> bytes, const Progress& progress,
                            std::chrono::seconds /*timeout*/) {
  return transfer_blocking(_fileno(stdin), bytes, progress, _read);
}

void limit_own_memory(uint64_t size) {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  static void* const job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  limits.ProcessMemoryLimit = size;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, GetCurrentProcess());
}

}  // namespace isolens::os
