#include "io/formats/dicom/series/frame_order.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "io/decode/text.h"
#include "io/formats/dicom/series/contrasts.h"

namespace isolens {
namespace {

using enum DicomTag;

constexpr std::string_view flag = "frame-order";

/// Trigger times that are closer than this many milliseconds are one phase of the heart, met in several
/// beats.
constexpr double least_phase = 5;

/// An entry holds the keys by which a slice is sorted, with the most significant first.
struct Entry {
  const DicomSlice* slice = nullptr;
  /// These are the echo and the time point, which change more slowly from frame to frame than any contrast.
  std::array<int64_t, 2> outer{};
  /// These are the scanner's other counters. They are needed because an enhanced image may store its frames
  /// in any order, and PET need not number its instances in the order of time.
  std::tuple<int64_t, std::vector<double>, int64_t, int64_t> counters;
  /// Tells image types apart, such as magnitude and phase, which repeat the same times.
  size_t type = 0;
  /// The trigger time is NaN if the slice has none.
  double trigger = 0;
  /// The date and the time have fields of fixed width, so they can be compared as text.
  std::pair<std::string_view, std::string_view> clock;
  /// This is the slice's rank among the contrasts.
  size_t contrast = 0;

  auto run() const { return std::tie(outer, counters, type); }
  bool operator==(const Entry& other) const { return slice == other.slice; }
};

using Entries = std::vector<Entry>;
/// An order lists the entries of each place, frame after frame.
using Order = std::vector<Entries>;

Entry entry_of(const DicomSlice& slice) {
  const std::string_view delay = slice.text(trigger_delay);
  const double trigger = to_number<double>(delay.empty() ? slice.text(trigger_time) : delay).value_or(NAN);
  Entry entry{
      .slice = &slice,
      .outer = {slice.ordinal(echo_number), slice.ordinal(temporal_position)},
      .counters = {slice.ordinal(acquisition_number), slice.file->numbers(dimension_indices, slice.frame),
                   slice.ordinal(temporal_index), slice.ordinal(image_index)},
      .trigger = std::isfinite(trigger) ? trigger : NAN,
      .clock = {slice.text(acquisition_date), slice.text(acquisition_time)}};
  constexpr size_t date_length = 8;
  if (const std::string_view own = slice.text(frame_date_time); own.size() > date_length)
    entry.clock = {own.substr(0, date_length), own.substr(date_length)};
  return entry;
}

template <class Key>
Order sorted_by(Order order, Key key) {
  for (Entries& entries : order) std::ranges::stable_sort(entries, {}, key);
  return order;
}

template <class Test>
bool any_entry(const Order& order, Test test) {
  return std::ranges::any_of(order,
                             [&](const Entries& entries) { return std::ranges::any_of(entries, test); });
}

template <class Test>
bool any_neighbours(const Order& order, Test test) {
  return std::ranges::any_of(order, [&](const Entries& entries) {
    return std::ranges::adjacent_find(entries, test) != entries.end();
  });
}

/// Returns the entries in the order of their instance numbers.
Order numbered_entries(const DicomPlaces& places, const DicomRanks& contrasts) {
  Order order(places.size());
  for (size_t place = 0; place < places.size(); ++place) {
    for (size_t i = 0; i < places[place].size(); ++i) {
      order[place].push_back(entry_of(places[place][i]));
      order[place].back().contrast = contrasts[place][i];
    }
  }
  // One rule serves all places, or their frames would not match. Without a date, a scan that passes midnight
  // would end before it starts.
  const bool lacks_clocks = any_entry(
      order, [](const Entry& entry) { return entry.clock.first.empty() || entry.clock.second.empty(); });
  std::map<std::string_view, size_t> types;
  for (Entries& entries : order) {
    for (Entry& entry : entries) {
      if (lacks_clocks) entry.clock = {};
      entry.type = types.try_emplace(entry.slice->text(image_type), types.size()).first->second;
    }
  }
  return order;
}

/// Returns nothing unless every slice has a trigger time.
std::optional<Order> sorted_by_trigger(const Order& order) {
  if (any_entry(order, [](const Entry& entry) { return std::isnan(entry.trigger); })) return std::nullopt;
  return sorted_by(order, [](const Entry& entry) { return std::pair(entry.run(), entry.trigger); });
}

/// Gated diffusion and perfusion have trigger times too, which only jitter and must not shuffle the frames.
bool share_phase(const Entry& a, const Entry& b) {
  return a.run() == b.run() && std::abs(b.trigger - a.trigger) < least_phase;
}

/// Tells whether nothing orders the two slices but their instance numbers or their order in a file.
bool are_tied(const Entry& a, const Entry& b) {
  return a.run() == b.run() && a.clock == b.clock && a.contrast == b.contrast;
}

bool mixes_contrasts(const Order& order) {
  return !std::ranges::all_of(order, [&](const Entries& entries) {
    return std::ranges::equal(entries, order[0], {}, &Entry::contrast, &Entry::contrast);
  });
}

/// Each place has the same contrasts, so sorting by them alone always gives frames of one contrast each. Each
/// contrast may have phases of its own.
Order grouped_by_contrast(const Order& order, const std::optional<Order>& by_trigger) {
  const auto group = [](const Order& start) {
    Order grouped =
        sorted_by(start, [](const Entry& entry) { return std::pair(entry.outer, entry.contrast); });
    return mixes_contrasts(grouped) ? sorted_by(start, &Entry::contrast) : grouped;
  };
  if (!by_trigger) return group(order);
  Order gated = group(*by_trigger);
  const bool jitters = any_neighbours(
      gated, [](const Entry& a, const Entry& b) { return a.contrast == b.contrast && share_phase(a, b); });
  return jitters ? group(order) : gated;
}

/// Tells whether the instance numbers of two frames follow each other, either frame after frame or by the
/// same step at every place.
bool is_numbered_regularly(const Order& order, size_t frame, size_t next) {
  std::vector<double> firsts;
  std::vector<double> seconds;
  bool has_one_step = true;
  for (const Entries& entries : order) {
    firsts.push_back(static_cast<double>(entries[frame].slice->ordinal(instance_number)));
    seconds.push_back(static_cast<double>(entries[next].slice->ordinal(instance_number)));
    has_one_step = has_one_step && seconds.back() - firsts.back() == seconds[0] - firsts[0];
  }
  return (has_one_step && seconds[0] > firsts[0]) || std::ranges::max(firsts) < std::ranges::min(seconds);
}

/// Returns a warning if the order of some frames rests on something that cannot be trusted, or an empty text.
std::string_view doubt_about(const Order& order) {
  if (any_neighbours(order, [](const Entry& a, const Entry& b) {
        return are_tied(a, b) && a.trigger - b.trigger >= least_phase;
      })) {
    return "its trigger times repeat or are missing, so its frames are in the order of their instance "
           "numbers, which may not be that of time";
  }
  for (size_t frame = 1; frame < order[0].size(); ++frame) {
    const bool is_later_phase = order[0][frame].trigger - order[0][frame - 1].trigger >= least_phase;
    if (!are_tied(order[0][frame - 1], order[0][frame]) || is_later_phase) continue;
    const DicomSlice& slice = *order[0][frame].slice;
    if (slice.file == order[0][frame - 1].slice->file) {
      if (slice.text(temporal_index).empty()) continue;
      return "its temporal indices repeat, as in Canon's enhanced files, so its frames are in the order in "
             "which they are stored, which may not be that of time";
    }
    const bool is_philips = lower_case(slice.text(manufacturer)).starts_with("philips");
    if (is_philips || !is_numbered_regularly(order, frame - 1, frame)) {
      return "only instance numbers tell its frames apart, and these may be in any order, so a frame may mix "
             "slices that do not belong together";
    }
  }
  return {};
}

/// The distinct orders that the files suggest. The first is the usual one.
struct Choices {
  Alternatives alternatives;
  std::vector<Order> orders;
  /// The value that the user gave is accepted even if its order is the same as another's.
  std::optional<std::string> wanted;

  void add(const std::string& value, const std::string& description, Order order) {
    if (wanted != value && std::ranges::count(orders, order) > 0) return;
    alternatives.push_back({value, description});
    orders.push_back(std::move(order));
  }
};

}  // namespace

void order_dicom_frames(DicomPlaces& places, ReadRequest& request, VolumeInfo& volume) {
  const DicomContrasts contrasts = match_contrasts(places, volume.warnings);
  if (places[0].size() == 1) return;
  const Order numbered = numbered_entries(places, contrasts.ranks);
  Order usual = sorted_by(numbered, [](const Entry& entry) { return std::pair(entry.run(), entry.clock); });
  const std::optional<Order> by_trigger = sorted_by_trigger(usual);
  if (by_trigger && !any_neighbours(*by_trigger, share_phase)) usual = *by_trigger;
  const bool is_regrouped = mixes_contrasts(usual);
  if (is_regrouped) usual = grouped_by_contrast(usual, by_trigger);

  Choices choices{.wanted = request.take(flag)};
  choices.add("attributes", "by echo, time point, acquisition and contrast", usual);
  choices.add("instance", "by instance number, or as stored", numbered);
  if (!usual[0][0].clock.first.empty())
    choices.add("time", "by the time of acquisition", sorted_by(usual, &Entry::clock));
  if (by_trigger) choices.add("trigger", "by trigger time", *by_trigger);
  const Order& order = choices.orders[request.choose(flag, choices.alternatives)];

  if (is_regrouped && !choices.wanted) {
    volume.warnings.push_back(fmt::format(
        "its slices are not numbered in the order of their {0}, so they were grouped into frames by "
        "those; --{1} instance follows the numbers",
        fmt::join(contrasts.settings, " and "), flag));
  }
  if (const std::string_view doubt = doubt_about(usual); !doubt.empty() && &order == choices.orders.data())
    volume.warnings.emplace_back(doubt);
  if (!contrasts.names.empty() && !mixes_contrasts(order)) {
    for (const Entry& entry : order[0]) {
      const std::string& name = contrasts.names[entry.contrast];
      volume.frame_names.push_back(name.empty() ? fmt::format("frame {}", volume.frame_names.size()) : name);
    }
  }
  for (size_t place = 0; place < places.size(); ++place) {
    DicomSlices slices;
    for (const Entry& entry : order[place]) slices.push_back(*entry.slice);
    places[place] = std::move(slices);
  }
}

}  // namespace isolens
