#include "io/formats/dicom/series/contrasts.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <optional>

#include "io/decode/text.h"

namespace isolens {
namespace {

using enum DicomTag;

/// A setting is a number or a word. One that is missing or malformed is zero, as Canon's b-value is at b = 0.
using Value = std::pair<double, std::string_view>;

/// Scanners round b-values slice by slice, by less than this many s/mm².
constexpr double b_value_tolerance = 20;
/// The same holds for the components of a gradient's direction, and for times in milliseconds.
constexpr double direction_tolerance = 0.01;
constexpr double time_tolerance = 0.05;
/// GE may add a multiple of this to a b-value.
constexpr double ge_b_value_offset = 1e6;

/// Returns the value of the first of these attributes that the slice has.
template <DicomTag... tags>
std::string_view first_text(const DicomSlice& slice) {
  for (const DicomTag tag : {tags...}) {
    if (const std::string_view text = slice.text(tag); !text.empty()) return text;
  }
  return {};
}

double number_at(std::string_view text, size_t index, std::string_view separators = "\\ ") {
  if (text.empty()) return 0;
  const std::vector<std::string_view> words = split_words(text, separators);
  const double number = index < words.size() ? to_number<double>(words[index]).value_or(0) : 0;
  return std::isfinite(number) ? number : 0;
}

template <DicomTag... tags>
Value number_of(const DicomSlice& slice) {
  return {number_at(first_text<tags...>(slice), 0), {}};
}

template <DicomTag... tags>
Value word_of(const DicomSlice& slice) {
  return {0, first_text<tags...>(slice)};
}

/// Canon's classic files have "b=1500(0.445,0.000,0.895)" as their comment. Index 0 is the b-value.
double canon_diffusion(const DicomSlice& slice, size_t index) {
  const std::string_view comment = slice.text(image_comments);
  return comment.starts_with("b=") ? number_at(comment.substr(2), index, "(,) ") : 0;
}

Value b_value_of(const DicomSlice& slice) {
  const std::string_view text =
      first_text<b_value, philips_b_value, siemens_b_value, uih_b_value, uih_actual_b_value>(slice);
  if (!text.empty()) return {number_at(text, 0), {}};
  const std::string_view ge = slice.text(ge_b_value);
  return {ge.empty() ? canon_diffusion(slice, 0) : std::fmod(number_at(ge, 0), ge_b_value_offset), {}};
}

template <size_t axis>
Value gradient_of(const DicomSlice& slice) {
  const std::string_view whole =
      first_text<gradient_direction, siemens_gradient_direction, uih_gradient_direction>(slice);
  if (!whole.empty()) return {number_at(whole, axis), {}};
  constexpr std::array philips{philips_gradient_x, philips_gradient_y, philips_gradient_z};
  constexpr std::array ge{ge_gradient_x, ge_gradient_y, ge_gradient_z};
  const std::string_view part = first_text<philips[axis], ge[axis]>(slice);
  return {part.empty() ? canon_diffusion(slice, axis + 1) : number_at(part, 0), {}};
}

/// Philips stores the mean of all diffusion directions among the measured images, so it must be told from
/// them.
Value isotropy_of(const DicomSlice& slice) {
  const bool is_isotropic =
      slice.text(diffusion_directionality) == "ISOTROPIC" || slice.text(philips_diffusion_direction) == "I";
  return is_isotropic && b_value_of(slice).first > 0 ? Value(1, "isotropic") : Value();
}

/// The order matches the numbers that GE gives to these components.
constexpr std::array<std::string_view, 4> components{"magnitude", "phase", "real", "imaginary"};

Value component_of(const DicomSlice& slice) {
  std::string_view type = first_text<complex_component, siemens_image_type, image_type>(slice);
  if (type == "MIXED") type = slice.text(image_type);
  for (const std::string_view word : split_words(type, "\\ ")) {
    const std::string lower = lower_case(word);
    for (size_t i = 0; i < components.size(); ++i) {
      if (lower == components[i] || lower == components[i].substr(0, 1))
        return {static_cast<double>(i), components[i]};
    }
  }
  const std::optional<uint64_t> number = to_number<uint64_t>(slice.text(ge_component));
  return number && *number < components.size() ? Value(static_cast<double>(*number), components[*number])
                                               : Value();
}

/// Siemens XA may leave out the public echo number, and names the coil nowhere else.
template <size_t index>
Value siemens_counter_of(const DicomSlice& slice) {
  return {number_at(slice.text(siemens_counters), index, "_"), {}};
}

struct Setting {
  /// The name is in the plural, as messages use it.
  std::string_view name;
  Value (*of)(const DicomSlice& slice);
  /// This is the pattern of a frame's name, in which {0} is the number and {1} the word. It is empty for a
  /// setting that is only a counter.
  std::string_view label;
  double tolerance = 0;
  /// This is true if a frame would look striped when its slices differ in the setting.
  bool changes_image = false;
};

/// Frames are sorted by these settings in this order, so the first one changes most slowly.
constexpr auto settings = std::to_array<Setting>({
    {"derived images", isotropy_of, "{1}"},
    {"diffusion volumes", number_of<philips_diffusion_order>},
    {"b-values", number_of<philips_b_value_number>},
    {"b-values", b_value_of, "b = {0:g}", b_value_tolerance, true},
    {"gradient directions", number_of<philips_gradient_number>},
    {"gradient directions", gradient_of<0>, "", direction_tolerance},
    {"gradient directions", gradient_of<1>, "", direction_tolerance},
    {"gradient directions", gradient_of<2>, "", direction_tolerance},
    {"echoes", siemens_counter_of<1>},
    {"echoes", number_of<effective_echo_time, echo_time>, "TE {0:g} ms", time_tolerance, true},
    {"labels and controls", word_of<spin_labelling, philips_spin_labelling>, "{1}"},
    {"phases", number_of<philips_phase_number>},
    {"inversion times", number_of<inversion_time>, "TI {0:g} ms", time_tolerance},
    {"repetition times", number_of<repetition_time>, "TR {0:g} ms", time_tolerance},
    {"flip angles", number_of<flip_angle>, "flip {0:g}°"},
    {"complex components", component_of, "{1}", 0, true},
    {"coils", siemens_counter_of<0>, "coil {0:g}"},
    {"coils", word_of<receive_coil>, "{1}"},
    {"tube voltages", number_of<tube_voltage>, "{0:g} kV"},
    {"kernels", word_of<convolution_kernel>, "{1}"},
    {"thicknesses", number_of<slice_thickness>, "{0:g} mm"},
    // This is all that tells the echoes of GE's multi-echo EPI apart.
    {"runs", number_of<ge_run_number>},
    {"image types", word_of<frame_type, image_type>},
});

/// The values that one setting has throughout a series.
class Values {
 public:
  Values(const DicomPlaces& places, const Setting& setting) : places_(places), values_(places.size()) {
    for (size_t place = 0; place < places.size(); ++place) {
      for (const DicomSlice& slice : places[place]) {
        values_[place].push_back(setting.of(slice));
        varies_ = varies_ || values_[place].back() != values_[0][0];
      }
    }
  }

  bool varies() const { return varies_; }
  const Value& at(size_t place, size_t index) const { return values_[place][index]; }

  /// A value shares the rank of the one below it, if it is within the tolerance of that.
  DicomRanks ranks(double tolerance) const {
    std::map<Value, size_t> clusters;
    for (const std::vector<Value>& place : values_) {
      for (const Value& value : place) clusters.try_emplace(value);
    }
    const Value* below = nullptr;
    size_t count = 0;
    for (auto& [value, cluster] : clusters) {
      if (below != nullptr && (value.second != below->second || value.first - below->first > tolerance))
        ++count;
      cluster = count;
      below = &value;
    }
    return rank_slices(places_, [&](size_t place, size_t i) { return clusters.at(values_[place][i]); });
  }

 private:
  const DicomPlaces& places_;
  std::vector<std::vector<Value>> values_;
  bool varies_ = false;
};

DicomRanks equal_ranks(const DicomPlaces& places) {
  return rank_slices(places, [](size_t /*place*/, size_t /*index*/) { return 0; });
}

bool is_same_at_every_place(DicomRanks ranks) {
  for (std::vector<size_t>& place : ranks) std::ranges::sort(place);
  return std::ranges::count(ranks, ranks[0]) == std::ssize(ranks);
}

/// Adds the setting to the name of each slice at the first place, if they differ in it.
void extend_names(const Setting& setting, const Values& values, std::vector<std::string>& names) {
  std::vector<std::string> labels;
  labels.reserve(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    labels.push_back(
        fmt::format(fmt::runtime(setting.label), values.at(0, i).first, printable(values.at(0, i).second)));
  if (std::ranges::count(labels, labels[0]) == std::ssize(labels)) return;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!labels[i].empty()) names[i] += (names[i].empty() ? "" : ", ") + labels[i];
  }
}

}  // namespace

DicomRanks rank_contrasts(const DicomPlaces& places) {
  DicomRanks ranks = equal_ranks(places);
  for (const Setting& setting : settings) {
    const Values values(places, setting);
    if (values.varies()) ranks = combine_ranks(places, ranks, values.ranks(setting.tolerance));
  }
  return ranks;
}

DicomContrasts match_contrasts(const DicomPlaces& places, std::vector<std::string>& warnings) {
  DicomContrasts contrasts{equal_ranks(places)};
  std::vector<std::string> names(places[0].size());
  for (const Setting& setting : settings) {
    if (places[0].size() == 1 && !setting.changes_image) continue;
    const Values values(places, setting);
    if (!values.varies()) continue;
    // Exact values come first, since low b-values may lie closer together than the tolerance.
    DicomRanks finer = combine_ranks(places, contrasts.ranks, values.ranks(0));
    if (!is_same_at_every_place(finer))
      finer = combine_ranks(places, contrasts.ranks, values.ranks(setting.tolerance));
    if (!is_same_at_every_place(finer)) {
      if (setting.changes_image)
        warnings.push_back(
            fmt::format("its {} are not the same at every position, so a frame mixes them", setting.name));
      continue;
    }
    if (finer != contrasts.ranks && std::ranges::count(contrasts.settings, setting.name) == 0)
      contrasts.settings.push_back(setting.name);
    contrasts.ranks = std::move(finer);
    extend_names(setting, values, names);
  }
  if (std::ranges::all_of(names, &std::string::empty)) return contrasts;
  contrasts.names.resize(names.size());
  for (size_t i = 0; i < names.size(); ++i) contrasts.names[contrasts.ranks[0][i]] = names[i];
  return contrasts;
}

}  // namespace isolens
