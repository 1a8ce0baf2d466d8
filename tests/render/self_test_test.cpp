#include "render/self_test.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/support/backends.h"

namespace isolens::testing {
namespace {

TEST_ON_BOTH_BACKENDS("A back end passes the self-test, unless it cannot draw", "[pipeline]") {
  CHECK(fault_of_backend(backend).empty());
  backend->trim();
  backend->memory()->set_limit(1);
  CHECK_THAT(fault_of_backend(backend), Catch::Matchers::ContainsSubstring("memory"));
}

}  // namespace
}  // namespace isolens::testing
