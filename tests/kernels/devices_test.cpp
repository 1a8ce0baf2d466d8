#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>

#include "kernels/driver_advice.h"
#include "tests/support/backends.h"

namespace isolens::kernels {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("A driver that is too old is named, with the way to mend it", "[devices]") {
  CHECK_THAT(driver_advice(DriverMismatch::older_than_ptx, 12020, 12090),
             ContainsSubstring("supports CUDA 12.2, which is too old") &&
                 ContainsSubstring("update it to one for CUDA 12.9, or build isolens on this machine"));
  CHECK_THAT(driver_advice(DriverMismatch::older_than_runtime, 11080, 12090),
             ContainsSubstring("supports CUDA 11.8") && ContainsSubstring("update the driver"));
}

TEST_CASE("A GPU is chosen by its number, and serves any thread", "[devices][gpu]") {
  testing::cuda_or_skip();
  CHECK_THROWS_WITH(make_cuda_backend_on(999), ContainsSubstring("there is no GPU 999"));
  const auto backend = std::async(std::launch::async, make_cuda_backend_on, 0).get();
  Buffer<int> numbers(backend->memory());
  numbers.upload(std::vector{1, 2, 3});
  CHECK(numbers.download(3) == std::vector{1, 2, 3});
  CHECK_FALSE(backend->is_lost());
}

}  // namespace
}  // namespace isolens::kernels
