#include "io/formats/dicom/scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/decode/text.h"

namespace isolens {
namespace {

using enum DicomTag;

/// A rescale is text, which may have few digits, so scales that differ by this share are the same.
constexpr double tolerance = 1e-4;

DicomScale rescale_of(const DicomSlice& slice) {
  const DicomFile& file = *slice.file;
  return within(shown_name(file), [&] {
    const double slope = file.number(dose_scaling, file.number(rescale_slope, 1, slice.frame));
    return DicomScale{slope == 0 ? 1 : slope, file.number(rescale_intercept, 0, slice.frame)};
  });
}

size_t count_mappings(const DicomSlice& slice) { return slice.file->text(mappings, slice.frame).size(); }

/// Returns the slice's real-world value mapping, if it has just one and that is linear. Like a rescale, the
/// mapping applies to the stored values.
std::optional<DicomScale> mapping_of(const DicomSlice& slice) {
  const auto number = [&](DicomTag tag) {
    return to_number<double>(slice.file->text(tag, slice.frame)).value_or(NAN);
  };
  const DicomScale line{number(mapping_slope), number(mapping_intercept)};
  if (count_mappings(slice) != 1 || !std::isnormal(line.slope) || !std::isfinite(line.intercept))
    return std::nullopt;
  return line;
}

bool is_near(const DicomScale& a, const DicomScale& b) {
  return std::abs(a.slope - b.slope) <= tolerance * std::abs(a.slope) &&
         std::abs(a.intercept - b.intercept) <= tolerance * (std::abs(a.intercept) + std::abs(a.slope));
}

/// Returns a warning, which is empty if the slice has no mapping, or one that says the same as its rescale.
std::string unapplied_mapping(const DicomSlice& slice, const DicomScale& rescale) {
  const size_t count = count_mappings(slice);
  const std::optional<DicomScale> line = mapping_of(slice);
  if (count == 0 || (line && is_near(*line, rescale))) return "";
  const std::string_view outcome =
      rescale == DicomScale{} ? "values are as stored" : "values follow its rescale";
  if (count > 1) return fmt::format("its {} real-world value mappings are not applied: {}", count, outcome);
  return fmt::format(
      "its real-world value mapping {} ({}) is not applied: {}",
      in_quotes(slice.file->utf8_text(mapping_label, slice.frame)),
      line ? fmt::format("slope {:.6g}, intercept {:.6g}", line->slope, line->intercept) : "no straight line",
      outcome);
}

/// A rescale gives the values that Philips displays. Those are the signal times both the rescale's slope and
/// a private one, so they can be compared only where that product is the same.
bool has_unlike_philips_gains(const std::vector<DicomSlice>& slices, const std::vector<DicomScale>& scales) {
  std::map<std::string_view, double> gains;
  for (size_t i = 0; i < slices.size(); ++i) {
    const std::optional<double> slope = to_number<double>(slices[i].text(philips_scale_slope));
    if (!slope) continue;
    const double gain = *slope * scales[i].slope;
    if (!is_near({gains.try_emplace(slices[i].text(image_type), gain).first->second}, {gain})) return true;
  }
  return false;
}

}  // namespace

std::vector<DicomScale> find_dicom_scales(const std::vector<DicomSlice>& slices,
                                          std::vector<std::string>& warnings) {
  std::vector<DicomScale> scales(slices.size());
  std::ranges::transform(slices, scales.begin(), rescale_of);
  const bool is_unscaled = std::ranges::count(scales, DicomScale{}) == std::ssize(scales);
  if (is_unscaled &&
      std::ranges::all_of(slices, [](const DicomSlice& slice) { return mapping_of(slice).has_value(); })) {
    std::ranges::transform(slices, scales.begin(),
                           [](const DicomSlice& slice) { return mapping_of(slice).value_or(DicomScale{}); });
    return scales;
  }
  if (!slices[0].file->text(modality_table).empty())
    warnings.emplace_back("its modality lookup table is not applied");
  if (has_unlike_philips_gains(slices, scales)) {
    warnings.emplace_back(
        "its values are those that Philips displays, and its private scale differs between images, so they "
        "cannot be compared as signal");
  }
  for (size_t i = 0; i < slices.size(); ++i) {
    std::string warning = unapplied_mapping(slices[i], scales[i]);
    if (warning.empty()) continue;
    warnings.push_back(std::move(warning));
    break;
  }
  return scales;
}

}  // namespace isolens
