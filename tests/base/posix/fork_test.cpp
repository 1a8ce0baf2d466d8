#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>

#include "base/chunks.h"
#include "kernels/backend.h"
#include "kernels/threads.h"

namespace isolens::test {
namespace {

TEST_CASE("A process that is forked after the threads were used does its work without them",
          "[base][posix]") {
  const auto count_items = [] {
    return map_chunks(100, 7, [](size_t first, size_t end) { return end - first; });
  };
  const std::vector<size_t> expected = count_items();
  const pid_t child = fork();
  if (child == 0) {
    kernels::forget_threads();
    const bool has_one_thread = kernels::make_cpu_backend()->device().starts_with("CPU, 1 thread,");
    _exit(has_one_thread && count_items() == expected ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  CHECK(kernels::may_use_threads());
}

}  // namespace
}  // namespace isolens::test
