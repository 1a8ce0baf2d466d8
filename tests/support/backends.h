#pragma once

#include <catch2/catch_test_macros.hpp>
#include <memory>

#include "kernels/backend.h"

namespace isolens::testing {

using BackendPointer = std::shared_ptr<kernels::Backend>;

inline BackendPointer cuda_or_skip() {
  try {
    return kernels::make_cuda_backend();
  } catch (const kernels::BackendError& error) {
    SKIP("no GPU: " << error.what());
  }
  return nullptr;
}

}  // namespace isolens::testing

// Two test cases with one body, which sees `backend`. The second is skipped where there is no GPU.
#define TEST_ON_BOTH_BACKENDS(name, tags) \
  TEST_ON_BOTH_BACKENDS_AS(INTERNAL_CATCH_UNIQUE_NAME(on_backend_), name, tags)
#define TEST_ON_BOTH_BACKENDS_AS(body, name, tags)                                    \
  static void body(const isolens::testing::BackendPointer& backend);                  \
  TEST_CASE(name " (cpu)", tags) { body(isolens::kernels::make_cpu_backend()); }      \
  TEST_CASE(name " (cuda)", tags "[gpu]") { body(isolens::testing::cuda_or_skip()); } \
  static void body(const isolens::testing::BackendPointer& backend)
