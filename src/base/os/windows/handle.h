#pragma once

#include <windows.h>

#include <memory>

namespace isolens::os {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// It is null if the call that gave `handle` failed, in whichever way that call says so.
inline Handle owned(HANDLE handle) {
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

/// With this, other programs may still write, rename or remove a file.
inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

}  // namespace isolens::os
