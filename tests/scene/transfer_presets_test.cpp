#include "scene/colours/transfer_presets.h"

#include <catch2/catch_test_macros.hpp>
#include <numeric>

namespace isolens {
namespace {

/// Returns the channels that are greener than they are red or blue.
std::vector<int> green_channels(std::vector<Channel> channels) {
  Volume volume(VolumeInfo{.dims = {4, 4, 4}, .frames = 2, .channels = std::move(channels)});
  auto* const values = reinterpret_cast<float*>(volume.allocate_voxels());
  std::iota(values, values + 128, 0.0F);
  std::vector<int> green;
  for (int frame = 0; frame < volume.frames; ++frame) {
    const Colour colour = TransferPresets(volume, frame)
                              .transfer(TransferPreset::fluorescence, VolumeMode::maximum)
                              .back()
                              .colour;
    if (colour.green > colour.red && colour.green > colour.blue) green.push_back(frame);
  }
  return green;
}

TEST_CASE("The first channel is green, unless another is named for a green dye", "[scene]") {
  CHECK(green_channels({{.name = "DAPI"}, {.name = "actin"}}) == std::vector{0});
  CHECK(green_channels({{.name = "DAPI"}, {.name = "EGFP"}}) == std::vector{1});
}

}  // namespace
}  // namespace isolens
