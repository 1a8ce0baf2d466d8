// A job is a kernel whose elements are independent of each other, so that it needs no scheduling of its own.
// It is a plain struct that holds its arguments, and whose call operator takes the index of one element:
//
//   backend.for_each(count, NarrowToHalf{from, to});
//
// A job that declares `uses_lanes` takes 32 lanes for each element, as maths/lanes.h explains. One that
// declares `blocks_at_once` is held to the registers that let so many blocks share a GPU's multiprocessor.
//
// To add one, write the struct and name it in job_list.h. A job that is not listed there does not link.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/shared/maths/lanes.h"

namespace isolens::kernels {

/// What the back ends know of one type of job.
struct JobType {
  /// The name of its CUDA kernel.
  const char* name;
  /// Runs the elements [first, end) on the calling thread.
  void (*run_on_host)(const void* job, size_t first, size_t end);
  size_t lanes;
  /// A GPU gets no more elements than this in one launch.
  size_t most_at_once;
};

template <class Job>
inline constexpr size_t lanes_of = requires { Job::uses_lanes; } ? lane_count : 1;

/// Windows resets a GPU whose kernel runs for two seconds. So a job that declares `is_slow`, because each
/// element is a whole ray, is launched for about one picture of 1920 x 1080 pixels at a time.
template <class Job>
inline constexpr size_t most_at_once_of = requires { Job::is_slow; } ? size_t{1} << 21 : SIZE_MAX;

template <class Job>
const JobType& job_type();

/// Refers to a job of any type, for the length of one call.
struct ElementJob {
  const JobType* type;
  const void* job;

  template <std::invocable<size_t> Job>
  ElementJob(const Job& any_job) : type(&job_type<Job>()), job(&any_job) {
    static_assert(std::is_trivially_copyable_v<Job>, "a job reaches the GPU as a copy of its bytes");
  }

  /// Returns null for a job of another type.
  template <class Job>
  const Job* get_if() const {
    return type == &job_type<Job>() ? static_cast<const Job*>(job) : nullptr;
  }
};

}  // namespace isolens::kernels
