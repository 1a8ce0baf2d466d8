#include "render/labels/smooth_net.h"

#include <algorithm>
#include <cmath>

#include "kernels/device_mesh.h"
#include "kernels/error.h"
#include "kernels/shared/labels/net_smoothing.h"

namespace isolens {
namespace {

using kernels::Buffer;
using kernels::Float3;

size_t rows_of(const kernels::Extraction& labels) { return labels.grid.count() * kernels::brick_rows; }

class NetSmoother {
 public:
  /// It starts from the middles of the cells, and leaves its result in `offsets`.
  NetSmoother(kernels::Backend& backend, const kernels::Net& net, uint32_t node_count, size_t code_count,
              Float3* offsets)
      : backend_(backend),
        net_(net),
        node_count_(node_count),
        result_(offsets),
        offsets_(offsets),
        spare_(backend.memory(), node_count),
        pushes_(backend.memory(), node_count),
        pressures_(backend.memory(), code_count) {
    backend.memory()->clear(offsets, node_count * sizeof(Float3));
    backend.memory()->clear(pushes_.data(), node_count * sizeof(Float3));
    backend.memory()->clear(pressures_.data(), code_count * sizeof(kernels::LabelPressure));
  }

  void run(int passes) {
    constexpr float relaxation = 0.8F;
    constexpr int passes_per_steer = 3;
    // At twice these gains, the pressures of thin neighbours swing ever wider.
    constexpr float excess_gain = 0.16F;
    constexpr float growth_gain = 0.25F;
    constexpr int most_settling_rounds = 20;
    // This carries an excess through labels that lie within each other.
    constexpr float momentum = 0.5F;

    for (int pass = 0; pass < passes; ++pass) {
      if (pass % passes_per_steer == 1) {
        steer(1, excess_gain, growth_gain);
        push();
      }
      move(relaxation);
    }
    // Pushes alone then take back what the smoothing has left of each excess.
    for (int round = 0; round < most_settling_rounds; ++round) {
      steer(round > 0 ? momentum : 0, 1, 0);
      if (is_settled()) break;
      push();
      move(0);
    }
    if (offsets_ != result_) backend_.memory()->copy(result_, offsets_, node_count_ * sizeof(Float3));
  }

 private:
  void steer(float kept, float excess_gain, float growth_gain) {
    const size_t runs = (node_count_ - 1) / kernels::MeasureNet::nodes_per_run + 1;
    backend_.for_each(runs, {kernels::MeasureNet{net_, node_count_, offsets_, pressures_.data()}});
    backend_.for_each(pressures_.capacity(),
                      {kernels::SetPressures{pressures_.data(), kept, excess_gain, growth_gain}});
  }

  void push() {
    backend_.for_each(node_count_, {kernels::PushNodes{net_, pressures_.data(), pushes_.data()}});
  }

  /// A label that is two voxels thick is then within half a percent of its volume.
  bool is_settled() const {
    constexpr float tolerance = 0.005F;
    return std::ranges::none_of(
        pressures_.download(pressures_.capacity()),
        [](const kernels::LabelPressure& label) { return std::abs(label.earlier_excess) > tolerance; });
  }

  void move(float relaxation) {
    Float3* const moved = offsets_ == result_ ? spare_.data() : result_;
    backend_.for_each(node_count_,
                      {kernels::MoveNodes{net_.nodes, offsets_, pushes_.data(), relaxation, moved}});
    offsets_ = moved;
  }

  kernels::Backend& backend_;
  kernels::Net net_;
  uint32_t node_count_;
  Float3* result_;
  Float3* offsets_;
  Buffer<Float3> spare_, pushes_;
  Buffer<kernels::LabelPressure> pressures_;
};

}  // namespace

SmoothNet::SmoothNet(kernels::Backend& backend, const kernels::Extraction& labels, size_t code_count,
                     int passes)
    : passes_(passes),
      cells_(backend.memory(), rows_of(labels)),
      counts_(backend, rows_of(labels), 1),
      offsets_(backend.memory()) {
  kernels::Net net{labels, nodes()};
  counts_.start();
  backend.for_each(rows_of(labels), {kernels::CountNodes{net}});
  const uint64_t count = counts_.sum(1).front();
  if (count == 0) return;
  if (count > kernels::DeviceMesh::max_count)
    throw kernels::BackendError("the labels' walls are too many for one mesh");
  const Buffer<kernels::NetNode> linked(backend.memory(), count);
  net.nodes = linked.data();
  backend.for_each(rows_of(labels), {kernels::LinkNodes{net}});
  NetSmoother(backend, net, static_cast<uint32_t>(count), code_count, offsets_.reserve(count)).run(passes);
}

int usual_smoothing_passes(const VolumeInfo& volume) {
  constexpr double for_cubes = 12;
  constexpr double most = 60;
  const glm::dmat3 axes(volume.index_to_world);
  const auto [least, greatest] =
      std::minmax({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  return static_cast<int>(std::lround(std::min(for_cubes * greatest / least, most)));
}

}  // namespace isolens
