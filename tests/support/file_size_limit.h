#pragma once

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <catch2/catch_test_macros.hpp>
#include <csignal>

namespace isolens::test {

#ifdef _WIN32

struct FileSizeLimit {
  explicit FileSizeLimit(size_t /*bytes*/) { SKIP("Windows has no limit on the size of files"); }
};

#else

/// Makes this process's writes fail part of the way through, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &earlier_);
    const rlimit limit{bytes, earlier_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &earlier_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit earlier_{};
};

#endif

}  // namespace isolens::test
