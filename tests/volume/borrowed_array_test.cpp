// A caller's array as the source of a volume. tests/render/voxel_cache_test.cpp extracts surfaces from one.
#include "volume/sources/borrowed_array.h"

#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <numeric>

#include "tests/support/backends.h"
#include "volume/volume.h"

namespace isolens {
namespace {

using Values = std::vector<int16_t>;

/// It has two time steps of two channels.
const VolumeInfo info{
    .dims = {5, 4, 3}, .frames = 4, .channels = std::vector<Channel>(2), .type = ScalarType::i16};

Values counting() {
  Values values(240);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// The array is indexed [x, y, z, channel, time], and y runs backwards from the start of its last row.
constexpr ArrayStrides scattered{.voxel = {96, -24, 8}, .time = 2, .channel = 4};
constexpr size_t scattered_start = 36;

void check_scattered(const Volume& volume) {
  for (int frame = 0; frame < info.frames; ++frame) {
    Values expected;
    for (int i = 0; i < 60; ++i) {
      const int voxel = i % 5 * 48 + (3 - i / 5 % 4) * 12 + i / 20 * 4;
      expected.push_back(static_cast<int16_t>(voxel + frame % 2 * 2 + frame / 2));
    }
    CAPTURE(frame);
    Values found(60);
    std::memcpy(found.data(), volume.load_frame(frame).bytes().get(), info.bytes_per_frame());
    CHECK(found == expected);
    Values box(2);
    volume.read_box(volume.frame_id(frame), {{2, 1, 1}, {1, 1, 2}}, reinterpret_cast<std::byte*>(box.data()));
    CHECK(box == Values{expected[27], expected[47]});
  }
  CHECK(volume.overall_statistics().max == 239);
}

TEST_CASE("A contiguous array on the host is not copied, and lives while a frame is held", "[borrowed]") {
  auto values = std::make_shared<Values>(counting());
  const std::weak_ptr<Values> watched = values;
  FrameVoxels held;
  {
    const Volume volume(info, borrow_host_array(info, {.data = values->data(), .owner = values}));
    held = volume.load_frame(3);
    CHECK(held.voxels().data == &values->at(180));
    CHECK(volume.statistics(3).max == 239);
    values->back() = 1000;
    volume.mark_changed();
    CHECK(volume.statistics(3).max == 1000);
  }
  values.reset();
  CHECK_FALSE(watched.expired());
  held = {};
  CHECK(watched.expired());
}

TEST_CASE("An array on the host may have any strides", "[borrowed]") {
  Values values = counting();
  const Volume volume(info,
                      borrow_host_array(info, {.data = &values[scattered_start], .strides = scattered}));
  check_scattered(volume);
  values[scattered_start] = -5;
  volume.mark_changed();
  CHECK(volume.statistics().min == -5);
}

TEST_CASE("Frames at odd addresses are copied to aligned memory", "[borrowed]") {
  const Values values = counting();
  const ArrayStrides odd{.voxel = {2, 10, 40}, .time = 0, .channel = 121};
  const Volume volume(info, borrow_host_array(info, {.data = values.data(), .strides = odd}));
  const FrameVoxels frame = volume.load_frame(1);
  CHECK(reinterpret_cast<uintptr_t>(frame.bytes().get()) % sizeof(int16_t) == 0);
  CHECK(std::memcmp(frame.bytes().get(), reinterpret_cast<const char*>(values.data()) + 121, 120) == 0);
}

TEST_CASE("An array that cannot be a volume is refused", "[borrowed]") {
  const Values values = counting();
  CHECK_THROWS_AS(borrow_host_array(info, {}), std::invalid_argument);
  CHECK_THROWS_AS(borrow_host_array({.dims = {5, 0, 3}}, {values.data()}), std::invalid_argument);
  CHECK_THROWS_AS(
      borrow_host_array({.dims = {5, 4, 3}, .frames = 3, .channels = info.channels}, {values.data()}),
      std::invalid_argument);
}

TEST_ON_BOTH_BACKENDS("An array in a back end's memory is downloaded when the host needs it", "[borrowed]") {
  kernels::Buffer<int16_t> array(backend->memory());
  array.upload(counting());
  check_scattered(Volume(
      info,
      borrow_device_array(info, {.data = array.data() + scattered_start, .strides = scattered}, backend)));
}

TEST_CASE("Host memory is refused as an array on the GPU", "[borrowed][gpu]") {
  const testing::BackendPointer backend = testing::cuda_or_skip();
  const Values values = counting();
  CHECK_THROWS_AS(borrow_device_array(info, {values.data()}, backend), std::invalid_argument);
}

}  // namespace
}  // namespace isolens
