#include "io/open/arrays/components.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/real_values.h"
#include "io/decode/text.h"
#include "io/derive/derived_volume.h"
#include "io/sources/component_sources.h"
#include "io/sources/load_all.h"

namespace isolens {
namespace {

/// An axis that is no longer than this is more likely one of colours than one of space.
constexpr uint64_t most_likely_channels = 4;

/// Makes channels of the components, which all stay.
void add_channels(VolumeInfo& info, const Components& components) {
  std::vector<Channel> channels = components.channels;
  if (channels.size() != components.count) channels.assign(components.count, {});
  // Where each of the file's own channels has several components, every such pair is a channel.
  if (info.channel_count() > 1 && std::cmp_equal(info.channel_stride, components.count * components.stride)) {
    const std::vector<Channel> parts = std::exchange(channels, {});
    for (const Channel& whole : info.channels) {
      for (Channel part : parts) {
        if (!whole.name.empty() && !part.name.empty()) part.name = whole.name + ", " + part.name;
        channels.push_back(std::move(part));
      }
    }
  }
  info.channels = std::move(channels);
  info.channel_stride = static_cast<int>(components.stride);
}

/// Takes the axis of the components out of the frames. `kept` is the one that stays, or nothing for their
/// magnitude.
void remove_axis(VolumeInfo& info, const Components& components, std::optional<size_t> kept) {
  const auto count = static_cast<int>(components.count);
  if (kept && info.channel_count() == 1 && components.channels.size() == components.count) {
    info.channels = {components.channels[*kept]};
  } else if (info.channel_count() > 1 && count == info.frames) {
    info.channels = {kept ? info.channels[info.frame_id(static_cast<int>(*kept)).channel] : Channel()};
    info.channel_stride = 1;
  } else if (std::cmp_greater(info.channel_stride, components.stride)) {
    info.channel_stride /= count;
  }
  info.frames /= count;
  info.frame_names.clear();
}

/// A volume that owned its voxels owns the result too, so that the other components are freed.
void keep_one_or_magnitude(Volume& volume, const Components& components, std::optional<size_t> kept) {
  const ComponentAxis axis{components.count, components.stride};
  std::shared_ptr<VoxelSource> source;
  if (volume.has_voxels()) source = kept ? one_component_of(volume, axis, *kept) : magnitude_of(volume, axis);
  remove_axis(volume, components, kept);
  if (!kept) {
    volume.type = real_type_for(volume.type);
    volume.slope = 1;
    volume.intercept = 0;
  }
  volume.set_source(std::move(source));
  if (volume.has_voxels() && !volume.is_on_demand()) load_all_frames(volume, {});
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

std::vector<Channel> colour_channels(size_t count) {
  std::vector<Channel> channels{
      {"red", Colour{255, 0, 0}}, {"green", Colour{0, 255, 0}}, {"blue", Colour{0, 0, 255}}, {"alpha"}};
  channels.resize(count == 3 || count == 4 ? count : 0);
  return channels;
}

void choose_component(Volume& volume, const Components& components, ReadRequest& request) {
  if (components.count < 2) return;
  constexpr size_t all = 0;
  constexpr size_t magnitude = 1;
  constexpr size_t first_alone = 2;
  if (derives_from_vectors(request.options())) {
    request.take("component");
    return add_channels(volume, components);
  }
  Alternatives alternatives{{"all", "each as a frame"}, {"magnitude", "their length"}};
  for (size_t i = 0; i < components.count; ++i) {
    alternatives.push_back({std::to_string(i), fmt::format("component {} alone", i)});
  }
  const size_t chosen =
      request.choose("component", std::move(alternatives), components.prefers_magnitude ? magnitude : all);
  if (chosen == all) {
    if (components.are_channels) add_channels(volume, components);
  } else {
    keep_one_or_magnitude(volume, components,
                          chosen == magnitude ? std::nullopt : std::optional(chosen - first_alone));
  }
}

Components choose_axes(StoredArray& array, bool is_fortran_order, ReadRequest& request,
                       std::vector<std::string>& warnings, const std::string& named_order) {
  const size_t rank = array.sizes.size();
  if (rank < 3) return {};
  std::vector<uint64_t> shape = array.sizes;
  if (!is_fortran_order) std::ranges::reverse(shape);
  if (!request.has("axes") && named_order.empty() && rank > 3 && shape.back() <= most_likely_channels &&
      shape.front() > most_likely_channels) {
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
