#include "io/formats/dicom/frame_order.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "io/decode/text.h"

namespace isolens {
namespace {

using enum DicomTag;

/// In milliseconds. Trigger times that are closer than this are one phase of the heart, met in several beats.
constexpr double least_phase = 5;

/// A slice, and what orders it, most telling first.
struct Entry {
  DicomSlice slice;
  /// What the scanner counted. An enhanced image may store its frames in any order, and PET need not number
  /// its instances in the order of time.
  std::tuple<std::array<int64_t, 3>, std::vector<double>, int64_t, int64_t> counters;
  /// Tells image types apart, such as magnitude and phase, which repeat the same times.
  size_t type = 0;
  /// NaN if it has none.
  double trigger = 0;
  /// The date and the time, whose fields have fixed widths.
  std::pair<std::string_view, std::string_view> clock;

  auto run() const { return std::tie(counters, type); }
};

using Entries = std::vector<Entry>;

Entry entry_of(const DicomSlice& slice) {
  const DicomFile& file = *slice.file;
  const std::string_view delay = file.text(trigger_delay, slice.frame);
  const double trigger = to_number<double>(delay.empty() ? file.text(trigger_time) : delay).value_or(NAN);
  return {.slice = slice,
          .counters = {dicom_acquisition(slice), file.numbers(dimension_indices, slice.frame),
                       dicom_ordinal(slice, temporal_index), dicom_ordinal(slice, image_index)},
          .trigger = std::isfinite(trigger) ? trigger : NAN,
          .clock = {file.text(acquisition_date), file.text(acquisition_time)}};
}

/// By counters and instance numbers, without copies such as "IM1 (copy)".
Entries numbered_entries(const std::vector<DicomSlice>& place) {
  Entries entries(place.size());
  std::ranges::transform(place, entries.begin(), entry_of);
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    const DicomSlice& slice = entry.slice;
    return std::tuple(std::tie(entry.counters), dicom_ordinal(slice, instance_number), slice.file,
                      slice.frame);
  });
  std::set<std::tuple<std::string_view, int64_t, size_t>> seen;
  std::erase_if(entries, [&](const Entry& entry) {
    const DicomSlice& slice = entry.slice;
    const std::string_view uid = slice.file->text(instance_uid);
    return !uid.empty() && !seen.emplace(uid, dicom_ordinal(slice, instance_number), slice.frame).second;
  });
  return entries;
}

/// Without a date, a scan that passes midnight would end before it starts.
bool has_clocks(const Entries& entries) {
  return std::ranges::none_of(
      entries, [](const Entry& entry) { return entry.clock.first.empty() || entry.clock.second.empty(); });
}

void sort_by_trigger(Entries& entries) {
  std::ranges::stable_sort(entries, {},
                           [](const Entry& entry) { return std::pair(entry.run(), entry.trigger); });
}

/// Gated diffusion and perfusion have trigger times too, which only jitter and must not shuffle the frames.
bool has_phases(Entries entries) {
  if (std::ranges::any_of(entries, [](const Entry& entry) { return std::isnan(entry.trigger); }))
    return false;
  sort_by_trigger(entries);
  return std::ranges::adjacent_find(entries, [](const Entry& a, const Entry& b) {
           return a.run() == b.run() && b.trigger - a.trigger < least_phase;
         }) == entries.end();
}

/// Whether nothing but instance numbers puts a later phase before an earlier one.
bool steps_back(const Entries& entries) {
  return std::ranges::adjacent_find(entries, [](const Entry& a, const Entry& b) {
           return a.run() == b.run() && a.clock == b.clock && a.trigger - b.trigger >= least_phase;
         }) != entries.end();
}

}  // namespace

int64_t dicom_ordinal(const DicomSlice& slice, DicomTag tag) {
  return to_number<int64_t>(slice.file->text(tag, slice.frame)).value_or(0);
}

std::array<int64_t, 3> dicom_acquisition(const DicomSlice& slice) {
  return {dicom_ordinal(slice, echo_number), dicom_ordinal(slice, temporal_position),
          dicom_ordinal(slice, acquisition_number)};
}

void order_dicom_frames(std::vector<std::vector<DicomSlice>>& places, std::vector<std::string>& warnings) {
  std::vector<Entries> all(places.size());
  std::ranges::transform(places, all.begin(), numbered_entries);
  std::map<std::string_view, size_t> types;
  for (Entries& entries : all) {
    for (Entry& entry : entries)
      entry.type = types.try_emplace(entry.slice.file->text(image_type), types.size()).first->second;
  }
  // One rule serves all places, or their frames would not match.
  const bool is_gated = std::ranges::all_of(all, has_phases);
  const bool is_timed = std::ranges::all_of(all, has_clocks);
  for (size_t place = 0; place < all.size(); ++place) {
    Entries& entries = all[place];
    for (Entry& entry : entries) {
      if (!is_timed) entry.clock = {};
    }
    std::ranges::stable_sort(entries, {},
                             [](const Entry& entry) { return std::pair(entry.run(), entry.clock); });
    if (is_gated) sort_by_trigger(entries);
    places[place].resize(entries.size());
    std::ranges::transform(entries, places[place].begin(), &Entry::slice);
  }
  if (std::ranges::any_of(all, steps_back)) {
    warnings.emplace_back(
        "its trigger times repeat or are missing, so its frames are in the order of their instance numbers, "
        "which may not be that of time");
  }
}

}  // namespace isolens
