// Passes that follow each other along the normal are chained into a sweep, and sweeps that have the same
// places are frames of one stack. Most series come out as one stack with no overlap, and leave nothing to
// choose.
#include "io/formats/dicom/series/passes.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "io/decode/text.h"
#include "io/formats/dicom/series/contrasts.h"

namespace isolens {
namespace {

using enum DicomTag;

constexpr std::string_view acquisition_flag = "acquisition";

/// Every pass is compared with every other, so their number is bounded.
constexpr size_t max_passes = 8192;
/// Two passes show the same anatomy if they overlap by more than this share of the shorter one's length.
constexpr double max_overlap_in_sweep = 0.5;
/// Two gaps that differ by less than this share are the same step.
constexpr double step_tolerance = 0.1;
/// Slices that are thinner than this share of their step leave room for another pass between them.
constexpr double max_interleaved_thickness = 0.75;
/// Any two slices are evenly spaced, so it takes three to show a pass by its instance numbers alone.
constexpr size_t shortest_run = 3;

/// A part is a subset of a series' slices, such as a pass, a sweep or a stack.
struct Part {
  /// The key is the index of the slices' place in the series.
  std::map<size_t, DicomSlices> at;

  const DicomSlice& lowest() const { return at.begin()->second.front(); }
  const DicomSlice& highest() const { return at.rbegin()->second.front(); }
  size_t count_slices() const {
    return std::accumulate(at.begin(), at.end(), size_t{0},
                           [](size_t sum, const auto& place) { return sum + place.second.size(); });
  }
  bool has_equal_counts() const {
    return std::ranges::all_of(
        at, [&](const auto& place) { return place.second.size() == at.begin()->second.size(); });
  }
  bool holds(const DicomFile* file) const {
    return std::ranges::any_of(
        at, [&](const auto& place) { return std::ranges::count(place.second, file, &DicomSlice::file) > 0; });
  }
  void add(const Part& other) {
    for (const auto& [index, slices] : other.at)
      at[index].insert(at[index].end(), slices.begin(), slices.end());
  }
};

using Parts = std::vector<Part>;

/// These are the ways to read a series, each with the value of `--acquisition` that picks it.
struct Readings {
  Alternatives alternatives;
  Parts parts;
  size_t usual = 0;
  /// The warning tells the user what the usual reading does.
  std::string warning;
};

class Passes {
 public:
  Passes(const DicomPlaces& places, const DicomAxis& axis) : places_(places), axis_(axis) {
    for (size_t place = 0; place < places.size(); ++place) {
      whole_.at[place] = places[place];
      for (const DicomSlice& slice : places[place])
        is_in_line_ =
            is_in_line_ && axis.distance_aside(slice, places.front()[0], places.back()[0]) <= axis.pixel;
    }
  }

  /// Scanners number their passes. Where they have not, a stack that looks wrong is searched for other signs.
  std::optional<Readings> find_readings(const DicomFile* named) const {
    if (auto readings = read_as(rank_by_counters(), named)) return readings;
    const std::vector<double> gaps = gaps_of(whole_);
    const bool is_even = gaps.back() <= gaps.front() * (1 + step_tolerance);
    if (has_equal_counts(places_) && is_in_line_ && is_even && !is_ct()) return std::nullopt;
    if (auto readings = read_as(combine_ranks(places_, rank_by_counters(), rank_contrasts(places_)), named))
      return readings;
    if (const std::optional<DicomRanks> runs = rank_by_runs()) {
      if (auto readings = read_as(*runs, named)) {
        if (is_even) prefer_whole_acquisition(*readings);
        return readings;
      }
    }
    return read_as_doubled();
  }

  std::string describe_counts() const {
    const auto [fewest, most] = std::ranges::minmax_element(places_, {}, &DicomSlices::size);
    return fmt::format("it has {} image(s) at {:.6g} mm but {} at {:.6g} mm", fewest->size(),
                       axis_.height(fewest->front()), most->size(), axis_.height(most->front()));
  }

 private:
  bool is_ct() const { return places_[0][0].text(modality) == "CT"; }
  double height(size_t place) const { return axis_.height(places_[place][0]); }
  double low(const Part& part) const { return height(part.at.begin()->first); }
  double high(const Part& part) const { return height(part.at.rbegin()->first); }
  /// Returns the length that two parts share along the normal, which is negative if they lie apart.
  double overlap(const Part& a, const Part& b) const {
    return std::min(high(a), high(b)) - std::max(low(a), low(b));
  }

  /// Returns the gaps between the part's places, narrowest first.
  std::vector<double> gaps_of(const Part& part) const {
    std::vector<double> gaps;
    for (auto place = std::next(part.at.begin()); place != part.at.end(); ++place)
      gaps.push_back(height(place->first) - height(std::prev(place)->first));
    std::ranges::sort(gaps);
    return gaps;
  }

  double step_of(const Part& part) const {
    const std::vector<double> gaps = gaps_of(part);
    return gaps.empty() ? 0 : gaps[(gaps.size() - 1) / 2];
  }

  DicomRanks rank_by_counters() const {
    return rank_slices(places_, [&](size_t place, size_t i) {
      const DicomSlice& slice = places_[place][i];
      return std::array{slice.ordinal(echo_number),
                        slice.ordinal(temporal_position),
                        slice.ordinal(temporal_index),
                        slice.ordinal(series_number),
                        slice.ordinal(acquisition_number),
                        slice.ordinal(frame_acquisition_number),
                        slice.ordinal(stack_id)};
    });
  }

  /// A run is a stretch of slices that go on by one step, in the order in which they were made. Returns
  /// nothing if most slices are in no run, as when they are numbered at random.
  std::optional<DicomRanks> rank_by_runs() const {
    // MR acquires its slices out of order, so only in CT does the time of a slice follow its position.
    const bool uses_clock = is_ct();
    DicomRanks ranks = rank_slices(places_, [&](size_t place, size_t i) {
      const DicomSlice& slice = places_[place][i];
      return std::tuple(uses_clock ? slice.text(acquisition_date) : "",
                        uses_clock ? slice.text(acquisition_time) : "", slice.ordinal(instance_number),
                        slice.file, slice.frame, slice.top, slice.left);
    });
    std::vector<double> heights(whole_.count_slices());
    for (size_t place = 0; place < ranks.size(); ++place) {
      for (const size_t rank : ranks[place]) heights[rank] = height(place);
    }
    std::vector<size_t> runs;
    size_t in_runs = 0;
    for (size_t first = 0, end = 1; first < heights.size(); first = end++) {
      const double step = end < heights.size() ? heights[end] - heights[first] : 0;
      while (end < heights.size() &&
             std::abs(heights[end] - heights[end - 1] - step) < step_tolerance * std::abs(step))
        ++end;
      if (end - first < shortest_run) end = first + 1;
      if (end - first > 1) in_runs += end - first;
      runs.resize(end, first);
    }
    constexpr double least_share_in_runs = 0.75;
    if (static_cast<double>(in_runs) < least_share_in_runs * static_cast<double>(heights.size()))
      return std::nullopt;
    return rank_slices(places_, [&](size_t place, size_t i) { return runs[ranks[place][i]]; });
  }

  Parts gather(const DicomRanks& ranks) const {
    Parts passes;
    for (size_t place = 0; place < places_.size(); ++place) {
      for (size_t i = 0; i < places_[place].size(); ++i) {
        if (ranks[place][i] >= passes.size()) passes.resize(ranks[place][i] + 1);
        passes[ranks[place][i]].at[place].push_back(places_[place][i]);
      }
    }
    return passes;
  }

  /// Two parts are not in line if they lie side by side, as the stacks of two knees do.
  bool are_in_line(const Part& a, const Part& b) const {
    if (is_in_line_) return true;
    const DicomSlice& lowest = (low(a) < low(b) ? a : b).lowest();
    const DicomSlice& highest = (high(a) > high(b) ? a : b).highest();
    return std::ranges::all_of(
        std::array{&a.lowest(), &a.highest(), &b.lowest(), &b.highest()},
        [&](const DicomSlice* end) { return axis_.distance_aside(*end, lowest, highest) <= axis_.pixel; });
  }

  /// Puts each pass into the first sweep that has room for it.
  std::vector<Parts> chain(const Parts& passes) const {
    std::vector<Parts> sweeps;
    for (const Part& pass : passes) {
      const auto leaves_room = [&](const Part& other) {
        const double shorter = std::min(high(pass) - low(pass), high(other) - low(other));
        const double shared = overlap(pass, other);
        return (shared < 0 || shared < max_overlap_in_sweep * shorter) && are_in_line(pass, other);
      };
      auto sweep = std::ranges::find_if(
          sweeps, [&](const Parts& parts) { return std::ranges::all_of(parts, leaves_room); });
      if (sweep == sweeps.end()) sweep = sweeps.emplace(sweep);
      sweep->push_back(pass);
    }
    return sweeps;
  }

  /// Where the passes of a sweep overlap, the one that comes first is kept.
  Part join(const Parts& sweep) const {
    Part joined;
    for (size_t i = 0; i < sweep.size(); ++i) {
      Part rest = sweep[i];
      for (const Part& kept : std::span(sweep).first(i)) {
        if (overlap(kept, sweep[i]) < 0) continue;
        // A slice just beyond the other pass would leave a sliver of a gap, at which all would be resampled.
        const double margin = (1 - step_tolerance) * std::min(step_of(kept), step_of(sweep[i])) / 2;
        std::erase_if(rest.at, [&](const auto& place) {
          return height(place.first) >= low(kept) - margin && height(place.first) <= high(kept) + margin;
        });
      }
      joined.add(rest);
    }
    return joined;
  }

  /// Merges the parts that can be frames of one stack.
  Parts merge_frames(const Parts& parts) const {
    const auto index_of = [](const auto& place) { return place.first; };
    Parts stacks;
    for (const Part& part : parts) {
      auto stack = std::ranges::find_if(stacks, [&](const Part& other) {
        return std::ranges::equal(part.at, other.at, {}, index_of, index_of) && part.has_equal_counts() &&
               other.has_equal_counts() && are_in_line(part, other);
      });
      if (stack == stacks.end()) stack = stacks.emplace(stack);
      stack->add(part);
    }
    return stacks;
  }

  /// Tells whether the stacks interleave to form one, as when MR acquires its odd and its even slices in
  /// turn.
  bool are_interleaved(const Parts& stacks, const Part& largest) const {
    const double narrowest = gaps_of(whole_).front();
    const double own_step = step_of(largest);
    const double least = (1 - step_tolerance) * own_step;
    if (narrowest >= least) return true;
    if (narrowest * static_cast<double>(stacks.size()) < least) return false;
    const double stated = std::abs(stated_slice_step(*largest.lowest().file));
    return stated > 0 ? stated < max_interleaved_thickness * own_step : !is_ct();
  }

  std::string describe(const Part& part) const {
    const size_t frames = part.at.begin()->second.size();
    return fmt::format("{} slices from {:.6g} to {:.6g} mm{}", part.at.size(), low(part), high(part),
                       frames > 1 ? fmt::format(", {} frames", frames) : "");
  }

  /// Offers each part that is a volume. They go by their acquisition numbers, or else are counted from 1.
  void offer_each(const Parts& parts, const Part* usual, Readings& readings) const {
    std::set<int64_t> numbers;
    for (const Part& part : parts) numbers.insert(part.lowest().ordinal(acquisition_number));
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i].at.size() < 2 || !parts[i].has_equal_counts()) continue;
      if (&parts[i] == usual) readings.usual = readings.parts.size();
      const int64_t number = numbers.size() == parts.size() ? parts[i].lowest().ordinal(acquisition_number)
                                                            : static_cast<int64_t>(i + 1);
      readings.alternatives.push_back({std::to_string(number), describe(parts[i])});
      readings.parts.push_back(parts[i]);
    }
  }

  Readings read_as_joined(const Parts& passes, std::vector<Parts> sweeps, const Part& joined) const {
    Part reversed;
    for (Parts& sweep : sweeps) {
      std::ranges::reverse(sweep);
      reversed.add(join(sweep));
    }
    Readings readings{{{"all", "joined, with the earlier one where they overlap"}}, {joined}};
    if (reversed.has_equal_counts()) {
      readings.alternatives.push_back({"later", "joined, with the later one where they overlap"});
      readings.parts.push_back(reversed);
    }
    offer_each(merge_frames(passes), nullptr, readings);
    readings.warning =
        fmt::format("its acquisitions overlap, so they were joined without {} image(s) of the later one",
                    whole_.count_slices() - joined.count_slices());
    return readings;
  }

  /// `largest` is one of the stacks. If it has every place, the others are frames that are incomplete.
  Readings read_as_stacks(const Parts& stacks, const Part& largest, const DicomFile* named) const {
    Readings readings;
    if (is_in_line_ && largest.at.size() == places_.size()) {
      Parts others;
      size_t frames = 0;
      for (const Part& stack : stacks) {
        if (&stack == &largest) continue;
        others.push_back(stack);
        frames += (stack.count_slices() + stack.at.size() - 1) / stack.at.size();
      }
      readings = {{{"all", "the complete ones: " + describe(largest)}}, {largest}};
      offer_each(others, nullptr, readings);
      readings.warning =
          fmt::format("{}, so {} incomplete frame(s) were left out", describe_counts(), frames);
      return readings;
    }
    const auto holder = std::ranges::find_if(stacks, [&](const Part& stack) {
      return stack.at.size() > 1 && stack.has_equal_counts() && stack.holds(named);
    });
    offer_each(stacks, holder == stacks.end() ? &largest : &*holder, readings);
    const auto& [value, description] = readings.alternatives[readings.usual];
    readings.warning = fmt::format("it holds {} acquisitions at unlike positions; '{}' ({}) is used",
                                   stacks.size(), value, description);
    if (!is_in_line_ || !has_equal_counts(places_)) return readings;
    if (are_interleaved(stacks, largest)) {
      readings.usual = readings.parts.size();
      readings.warning = fmt::format(
          "its {} acquisitions lie between each other, and were taken as one stack", stacks.size());
    }
    readings.alternatives.push_back({"all", "interleaved as one stack of " + describe(whole_)});
    readings.parts.push_back(whole_);
    return readings;
  }

  /// If the scanner calls an evenly spaced stack one acquisition, instance numbers alone do not split it,
  /// since some scanners number their odd slices first. It is split only if the times tell the parts apart.
  void prefer_whole_acquisition(Readings& readings) const {
    const std::string_view acquisition = places_[0][0].text(acquisition_number);
    const Part& usual = readings.parts[readings.usual];
    if (acquisition.empty() || readings.parts.back().count_slices() != whole_.count_slices()) return;
    std::set<std::string_view> times;
    for (const auto& [place, slices] : usual.at) times.insert(slices[0].text(acquisition_time));
    bool shares_a_time = false;
    for (const auto& [place, slices] : whole_.at) {
      for (const DicomSlice& slice : slices) {
        if (slice.text(acquisition_number) != acquisition) return;
        shares_a_time |= !usual.at.contains(place) && times.contains(slice.text(acquisition_time));
      }
    }
    if (!shares_a_time) return;
    readings.usual = readings.parts.size() - 1;
    readings.warning =
        "its slices are numbered in runs that lie between each other, and were taken as one stack";
  }

  /// Reads the series as the passes that these ranks give. Returns nothing if that neither reveals a flaw in
  /// the stack nor mends one.
  std::optional<Readings> read_as(const DicomRanks& ranks, const DicomFile* named) const {
    const Parts passes = gather(ranks);
    size_t places_of_passes = 0;
    size_t lone_places = 0;
    for (const Part& pass : passes) {
      places_of_passes += pass.at.size();
      if (pass.at.size() == 1) ++lone_places;
    }
    // Something that changes with nearly every slice says nothing about passes.
    if (passes.size() < 2 || passes.size() > max_passes || 2 * lone_places > places_of_passes)
      return std::nullopt;
    const bool are_frames = places_of_passes > places_.size() && is_in_line_ && has_equal_counts(places_);
    if (are_frames) return std::nullopt;

    const std::vector<Parts> sweeps = chain(passes);
    Parts joined;
    for (const Parts& sweep : sweeps) joined.push_back(join(sweep));
    const Parts stacks = merge_frames(joined);
    const Part& largest = *std::ranges::max_element(stacks, {}, [](const Part& stack) {
      return std::tuple(stack.at.size(), stack.has_equal_counts(), stack.count_slices());
    });
    if (largest.at.size() < 2 || !largest.has_equal_counts()) return std::nullopt;
    if (stacks.size() > 1) return read_as_stacks(stacks, largest, named);
    if (largest.count_slices() == whole_.count_slices()) return std::nullopt;
    return read_as_joined(passes, sweeps, largest);
  }

  /// When few places have more than one slice, those were scanned again, and are not frames.
  std::optional<Readings> read_as_doubled() const {
    const size_t doubled =
        std::ranges::count_if(places_, [](const DicomSlices& place) { return place.size() > 1; });
    if (doubled == 0 || 2 * doubled >= places_.size()) return std::nullopt;
    Readings readings{
        {{"all", "the earliest image at each position"}, {"later", "the latest image at each position"}},
        Parts(2)};
    for (size_t place = 0; place < places_.size(); ++place) {
      readings.parts[0].at[place] = {places_[place].front()};
      readings.parts[1].at[place] = {places_[place].back()};
    }
    readings.warning = fmt::format("{}, so the earliest is used at the {} position(s) that have several",
                                   describe_counts(), doubled);
    return readings;
  }

  const DicomPlaces& places_;
  DicomAxis axis_;
  Part whole_;
  /// This is true if all slices lie along one line.
  bool is_in_line_ = true;
};

}  // namespace

DicomPlaces choose_dicom_passes(DicomPlaces places, const DicomAxis& axis, const DicomFile* named,
                                ReadRequest& request, std::vector<std::string>& warnings) {
  const Passes passes(places, axis);
  const std::optional<Readings> readings = passes.find_readings(named);
  if (!readings) {
    if (!has_equal_counts(places)) refuse("{}, so slices are missing or doubled", passes.describe_counts());
    // A scene that was saved while the scanner was still writing may ask for "all". It must still open once
    // the series is complete.
    request.choose(acquisition_flag, {{"all", "the whole series"}});
    return places;
  }
  const bool is_open = !request.has(acquisition_flag);
  const size_t chosen = request.choose(acquisition_flag, readings->alternatives, readings->usual);
  // A choice of one acquisition needs no warning. Slices that are left out of "all" always get one.
  if (is_open || (chosen == readings->usual && readings->alternatives[chosen].value == "all")) {
    warnings.push_back(readings->parts.size() == 1 ? readings->warning
                                                   : fmt::format("{}; --{} picks another reading",
                                                                 readings->warning, acquisition_flag));
  }
  DicomSlices slices;
  for (const auto& place : readings->parts[chosen].at)
    slices.insert(slices.end(), place.second.begin(), place.second.end());
  return sort_into_places(std::move(slices), axis);
}

}  // namespace isolens
