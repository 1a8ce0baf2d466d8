#include "io/open/components.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/real_values.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// The frame that holds one component of what will be frame `kept`.
size_t frame_of(const Components& components, size_t kept, size_t component) {
  const size_t stride = components.stride;
  return (kept / stride * components.count + component) * stride + kept % stride;
}

void keep_one(Volume& volume, const Components& components, size_t component, size_t frames) {
  const size_t size = volume.bytes_per_frame();
  const auto all = volume.owned_bytes();
  auto kept = os::allocate_large(size * frames);
  for (size_t frame = 0; frame < frames; ++frame) {
    std::memcpy(&kept[frame * size], all.get() + frame_of(components, frame, component) * size, size);
  }
  volume.set_voxels(std::move(kept));
}

void keep_magnitude(Volume& volume, const Components& components, size_t frames) {
  const ScalarType type = real_type_for(volume.type);
  const size_t count = volume.voxels_per_frame();
  const size_t size = count * kernels::size_of(type);
  require_memory(size * frames);
  auto lengths = os::allocate_large(size * frames);
  for (size_t frame = 0; frame < frames; ++frame) {
    fill_reals(&lengths[frame * size], type, count, [&](size_t first, std::span<double> sums) {
      std::vector<double> values(sums.size());
      for (size_t component = 0; component < components.count; ++component) {
        load_values(volume, frame_of(components, frame, component) * count + first, values);
        for (size_t i = 0; i < sums.size(); ++i) sums[i] += values[i] * values[i];
      }
      for (double& sum : sums) sum = std::sqrt(sum);
    });
  }
  volume.type = type;
  volume.set_voxels(std::move(lengths));
  volume.slope = 1;
  volume.intercept = 0;
}

/// `shape` is slowest first, as an order is.
ReadChoice::Alternative describe_order(const std::string& order, const std::vector<uint64_t>& shape) {
  const auto side = [&](char axis) { return shape[order.find(axis)]; };
  std::string description = fmt::format("{} x {} x {}", side('x'), side('y'), side('z'));
  if (order.find('c') != std::string::npos) description += fmt::format(", {} components", side('c'));
  return {order, description};
}

std::string take_order(const std::string& usual, ReadRequest& request) {
  const size_t rank = usual.size();
  std::string order = lower_case(request.take("axes").value_or(usual));
  const auto times = [&](char axis) { return std::ranges::count(order, axis); };
  if (times('x') != 1 || times('y') != 1 || times('z') != 1 || times('c') > 1 ||
      order.find_first_not_of("xyztc") != std::string::npos) {
    request.reject("axes", "it must have x, y and z once each, and may have one c and any t");
  }
  if (order.size() != rank) {
    request.reject("axes",
                   fmt::format("the array in {} has {} axes that are longer than 1", request.input(), rank));
  }
  return order;
}

void offer_orders(const std::string& order, const std::string& named_order,
                  const std::vector<uint64_t>& shape, ReadRequest& request) {
  const std::string frames(shape.size() - 3, 't');
  std::vector<std::string> orders{frames + "zyx", frames + "xyz"};
  if (!frames.empty()) orders.insert(orders.end(), {frames.substr(1) + "zyxc", "xyz" + frames});
  for (const std::string& other : {named_order, order}) {
    if (!other.empty() && std::ranges::count(orders, other) == 0) orders.push_back(other);
  }
  ReadChoice choice{"axes", {}, static_cast<size_t>(std::ranges::find(orders, order) - orders.begin())};
  for (const std::string& other : orders) choice.alternatives.push_back(describe_order(other, shape));
  request.offer(std::move(choice));
}

}  // namespace

void choose_component(Volume& volume, const Components& components, ReadRequest& request) {
  if (components.count < 2) return;
  constexpr size_t magnitude = 1;
  Alternatives alternatives{{"all", "each as a frame"}, {"magnitude", "their length"}};
  for (size_t i = 0; i < components.count; ++i) {
    alternatives.push_back({std::to_string(i), fmt::format("component {} alone", i)});
  }
  const size_t chosen =
      request.choose("component", std::move(alternatives), components.prefers_magnitude ? magnitude : 0);
  if (chosen == 0) return;
  const size_t frames = static_cast<size_t>(volume.frames) / components.count;
  if (chosen == magnitude) {
    keep_magnitude(volume, components, frames);
  } else {
    keep_one(volume, components, chosen - 2, frames);
  }
  volume.frames = static_cast<int>(frames);
  volume.frame_names.clear();
}

Components choose_axes(StoredArray& array, bool is_fortran_order, ReadRequest& request,
                       std::vector<std::string>& warnings, const std::string& named_order) {
  const size_t rank = array.sizes.size();
  if (rank < 3) return {};
  std::vector<uint64_t> shape = array.sizes;
  if (!is_fortran_order) std::ranges::reverse(shape);
  if (!request.has("axes") && named_order.empty() && rank > 3 && shape.back() <= 4 && shape.front() > 4) {
    warnings.push_back(
        fmt::format("its last axis, of {}, is taken as x; if it holds channels, give --axes {}zyxc",
                    shape.back(), std::string(rank - 4, 't')));
  }
  const std::string order =
      take_order(named_order.empty() ? std::string(rank - 3, 't') + "zyx" : named_order, request);
  offer_orders(order, named_order, shape, request);

  const auto stored_axis = [&](char axis) {
    return is_fortran_order ? order.find(axis) : rank - 1 - order.find(axis);
  };
  array.spatial_axes = {stored_axis('x'), stored_axis('y'), stored_axis('z')};
  array.reverse_frame_axes = is_fortran_order;
  const size_t place = order.find('c');
  if (place == std::string::npos) return {};
  Components components{.count = shape[place]};
  for (size_t later = place + 1; later < rank; ++later) {
    if (order[later] == 't') components.stride *= shape[later];
  }
  return components;
}

}  // namespace isolens
