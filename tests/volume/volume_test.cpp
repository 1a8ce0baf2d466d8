// What a volume asks of its source, and what it keeps.
#include "volume/volume.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <mutex>
#include <set>
#include <thread>

#include "base/bad_data.h"
#include "base/errors.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// Frames are constant before `first_varying`. It notes each read, and each frame that is still in memory.
class WatchedSource final : public VoxelSource {
 public:
  WatchedSource(const VolumeInfo& info, int first_varying)
      : VoxelSource(info), first_varying_(first_varying) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& /*progress*/) const override {
    if (is_broken) throw BadData("the disk is gone");
    std::fill_n(destination, box.count(), static_cast<std::byte>(frame.number + revision()));
    if (frame.number >= first_varying_) std::fill_n(destination, box.count() / 3, std::byte{200});
  }
  SharedBytes read_frame(const FrameId& frame, const Progress& progress) const override {
    SharedBytes bytes = VoxelSource::read_frame(frame, progress);
    const std::scoped_lock lock(mutex_);
    reads.push_back(frame.number);
    given_.emplace_back(bytes);
    return bytes;
  }
  bool is_on_demand() const override { return true; }

  ptrdiff_t frames_in_memory() const {
    return std::ranges::count_if(given_, [](const auto& bytes) { return !bytes.expired(); });
  }

  mutable std::vector<int> reads;
  bool is_broken = false;

 private:
  int first_varying_;
  mutable std::mutex mutex_;
  mutable std::vector<std::weak_ptr<const std::byte[]>> given_;
};

struct Watched {
  explicit Watched(glm::ivec3 dims = {9, 8, 7}, int first_varying = 0)
      : info{.source = "series", .dims = dims, .frames = 20, .type = ScalarType::u8},
        source(std::make_shared<WatchedSource>(info, first_varying)),
        volume(info, source) {}

  VolumeInfo info;
  std::shared_ptr<WatchedSource> source;
  Volume volume;
};

TEST_CASE("Each time step and channel has one flat frame number", "[volume]") {
  for (const int stride : {1, 2, 4}) {
    const VolumeInfo info{.frames = 12, .channels = std::vector<Channel>(3), .channel_stride = stride};
    CAPTURE(stride);
    CHECK(info.time_steps() == 4);
    CHECK(info.frame_at(0, 1) == stride);
    for (int frame = 0; frame < info.frames; ++frame) {
      const FrameId id = info.frame_id(frame);
      CAPTURE(frame);
      CHECK((id.time < 4 && id.channel < 3));
      CHECK(info.frame_at(id.time, id.channel) == frame);
    }
  }
}

TEST_CASE("A frame is read once, for all who ask for it", "[volume]") {
  const Watched watched;
  CHECK_FALSE(watched.volume.loaded_frame(5));
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) thread = std::jthread([&] { watched.volume.load_frame(5); });
  }
  CHECK(watched.volume.loaded_frame(5));
  CHECK(watched.volume.statistics(5).min == 5);
  CHECK(watched.source->reads == std::vector{5});
  CHECK_THROWS_AS(watched.volume.load_frame(20), std::out_of_range);
}

TEST_CASE("Only the newest large frame is kept, beside those that somebody holds", "[volume]") {
  const Watched watched({256, 256, 80});
  const FrameVoxels held = watched.volume.load_frame(0);
  for (int frame = 1; frame < 6; ++frame) watched.volume.load_frame(frame);
  CHECK(watched.source->frames_in_memory() == 2);
  CHECK(watched.volume.load_frame(0).bytes() == held.bytes());
}

TEST_CASE("A pass through all frames keeps none, and gives what an array in memory gives", "[volume]") {
  const Watched watched;
  const Survey streamed = survey_all_frames(watched.volume);
  CHECK(watched.source->frames_in_memory() == 0);
  CHECK(watched.volume.known_statistics().finite_count == 20 * watched.info.voxels_per_frame());

  // All frames as one tall frame have the same voxels in the same order.
  Volume tall(VolumeInfo{.dims = watched.info.dims * glm::ivec3(1, 1, 20), .type = ScalarType::u8});
  std::byte* const bytes = tall.allocate_voxels();
  for (int frame = 0; frame < 20; ++frame)
    watched.volume.read_box({frame}, {.dims = watched.info.dims},
                            bytes + frame * watched.info.bytes_per_frame());
  const FrameVoxels whole = tall.load_frame(0);
  const Survey expected = take_survey(whole.voxels(), tall.statistics());
  CHECK(std::ranges::equal(streamed.values, expected.values));
  CHECK(streamed.flatness == expected.flatness);
}

TEST_CASE("The search for levels stops at the first frame that is not constant", "[volume]") {
  const Watched watched({9, 8, 7}, 2);
  CHECK(watched.volume.suggested_surfaces().at(0).level == 101.5);
  CHECK(std::set(watched.source->reads.begin(), watched.source->reads.end()) == std::set{0, 1, 2});
}

TEST_CASE("A new revision renews frames, statistics, levels and hashes", "[volume]") {
  const Watched watched;
  const Volume& volume = watched.volume;
  const auto facts = [&] {
    return std::vector<double>{static_cast<double>(volume.load_frame(3).bytes()[500]),
                               volume.statistics(3).min, volume.overall_statistics().min,
                               volume.suggested_surfaces().at(0).level,
                               static_cast<double>(volume.cached_hash(0, [&] { return volume.revision(); }))};
  };
  CHECK(facts() == std::vector<double>{3, 3, 0, 100.5, 0});
  volume.mark_changed();
  volume.mark_changed();
  CHECK(volume.known_statistics().finite_count == 0);
  CHECK(facts() == std::vector<double>{5, 5, 2, 101.5, 2});
}

TEST_CASE("A source that fails, or a read that is cancelled, leaves the volume usable", "[volume]") {
  const Watched watched;
  watched.source->is_broken = true;
  CHECK_THROWS_AS(watched.volume.load_frame(1), InputError);
  CHECK_THROWS_WITH(watched.volume.overall_statistics(), "cannot read series: the disk is gone");
  watched.source->is_broken = false;
  Progress cancelled;
  cancelled.cancel();
  CHECK_THROWS_AS(watched.volume.load_frame(1, cancelled), Cancelled);
  CHECK(watched.volume.load_frame(1).bytes()[500] == std::byte{1});

  std::byte voxel{};
  CHECK_THROWS_AS(watched.volume.read_box({}, {{8, 0, 0}, {2, 1, 1}}, &voxel), std::out_of_range);
  CHECK_THROWS_AS(watched.volume.read_box({}, {{0, -1, 0}, {1, 1, 1}}, &voxel), std::out_of_range);
}

}  // namespace
}  // namespace isolens
