#include "scene/colours/transfer_presets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/lower_case.h"
#include "kernels/shared/maths/elementary.h"
#include "scene/fields/field_table.h"
#include "scene/fields/field_values.h"
#include "volume/levels/typed_level.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// The opacities are those of one millimetre.
std::string_view points_of_ct(TransferPreset preset) {
  if (preset == TransferPreset::bone)
    return "110:#a8643c:0,200:#d9b48a:0.3,380:#f0e2c8:0.8,1200:#fffaf0:0.95";
  if (preset == TransferPreset::vessels)
    return "20:#6a2014:0,70:#8a2c1c:0.002,130:#b83824:0.04,190:#d86844:0.14,260:#ecc098:0.45,400:#f4e6cc:0.8,"
           "1200:#fffaf0:0.95";
  if (preset == TransferPreset::soft_tissue)
    return "-40:#502018:0,0:#70281e:0.1,35:#9c4032:0.4,60:#c87860:0.6,110:#e0b090:0.8,300:#fff4e0:0.95";
  return "-930:#5a88b8:0,-840:#6fa0d0:0.008,-720:#a8c8e8:0.02,-600:#e8e0e8:0.015,-520:#f0b0a0:0,"
         "250:#d9c0a0:0,600:#f0e6d2:0.05";
}

/// Few digits make a tidy command line. A power of ten that is multiplied out is the same on every system.
double tidy(double value, double size) {
  constexpr double least_steps = 500;
  if (!std::isnormal(size) || size > 1e20 || size < 1e-18) return value;
  double scale = 1;
  if (size < least_steps) {
    while (size * scale < least_steps) scale *= 10;
    return std::round(value * scale) / scale + 0.0;
  }
  while (size / scale >= 10 * least_steps) scale *= 10;
  return std::round(value / scale) * scale + 0.0;
}

/// Also lifts each value to the one before it, since quantiles of odd data may come in any order.
Transfer tidied(Transfer transfer) {
  for (TransferPoint& point : transfer)
    point.value = kernels::clamped(point.value, -largest_transfer_value, largest_transfer_value);
  for (size_t i = 1; i < transfer.size(); ++i)
    transfer[i].value = std::max(transfer[i].value, transfer[i - 1].value);
  const glm::dvec2 span = span_of(transfer);
  for (TransferPoint& point : transfer) {
    point.value = tidy(point.value, span.y - span.x);
    point.opacity = tidy(point.opacity, 10 * point.opacity);
  }
  return transfer;
}

/// Returns the colour that the file gives a channel, or else one that the channels before it do not have.
Colour channel_colour(const VolumeInfo& volume, int channel) {
  // Green and magenta come first, since nearly everyone can tell those apart.
  constexpr auto palette = std::to_array<Colour>({{0x30, 0xff, 0x50},
                                                  {0xff, 0x38, 0xe8},
                                                  {0x30, 0xc8, 0xff},
                                                  {0xff, 0xd0, 0x30},
                                                  {0xff, 0x48, 0x30},
                                                  {0x60, 0x60, 0xff},
                                                  {0xff, 0x90, 0x20},
                                                  {0xd0, 0xd0, 0xd0}});
  const std::optional<Colour> own = volume.channels.at(channel).colour;
  // Some programs write white, or one colour, for every channel.
  const bool tells_apart = std::ranges::count(volume.channels, own, &Channel::colour) == 1;
  if (own && tells_apart) return *own;
  // People expect a green dye to be green, so it changes places with the first channel.
  const auto found = std::ranges::find_if(volume.channels, [](const Channel& each) {
    const std::string name = lower_case(each.name);
    return name.find("gfp") != std::string::npos || name.find("fitc") != std::string::npos;
  });
  const ptrdiff_t green = found == volume.channels.end() ? 0 : found - volume.channels.begin();
  const ptrdiff_t place = channel == green ? 0 : channel == 0 ? green : channel;
  return palette[place % palette.size()];
}

}  // namespace

bool holds_colours(const VolumeInfo& volume) {
  return volume.channel_count() >= 3 && volume.channels[0].name == "red" && volume.channels[2].name == "blue";
}

TransferPresets::TransferPresets(const Volume& volume, int frame)
    : volume_(volume), frame_(frame), surfaces_(volume.suggested_surfaces_in(frame)) {
  const FrameVoxels held = volume.whole_or_sample().load_frame(frame);
  values_ = take_survey(held.voxels(), volume.statistics(frame)).values;
  is_ct_ = has_air_and_tissue(values_, 0);
  remove_padding(values_);
}

bool TransferPresets::suits(TransferPreset preset) const {
  return is_ct_ || preset < TransferPreset::bone || preset > TransferPreset::lung;
}

TransferPreset TransferPresets::usual_preset(VolumeMode mode) const {
  if (holds_colours(volume_) || (volume_.is_microscopy() && volume_.channel_count() > 1))
    return TransferPreset::fluorescence;
  if (mode != VolumeMode::composite) return TransferPreset::grey;
  if (is_ct_) return TransferPreset::vessels;
  if (surfaces_.size() > 1 || surfaces_.front().inside != Inside::above) return TransferPreset::density;
  if (volume_.is_microscopy()) return TransferPreset::fluorescence;
  return volume_.is_lps ? TransferPreset::mri : TransferPreset::density;
}

Transfer TransferPresets::transfer(TransferPreset preset, VolumeMode mode) const {
  if (preset == TransferPreset::automatic) preset = usual_preset(mode);
  if (preset == TransferPreset::grey) return tidied(ramp_to({0xff, 0xff, 0xff}, mode));
  if (preset == TransferPreset::fluorescence)
    return tidied(ramp_to(channel_colour(volume_, volume_.frame_id(frame_).channel), mode));
  Transfer transfer = preset == TransferPreset::mri       ? of_mri()
                      : preset == TransferPreset::density ? of_density()
                                                          : of_ct(preset);
  if (mode != VolumeMode::composite) {
    // A projection looks the function up once, so whatever shows at all should show in full.
    for (TransferPoint& point : transfer) point.opacity = point.opacity > 0 ? 1 : 0;
  }
  return tidied(std::move(transfer));
}

double TransferPresets::fog(double depth) const {
  double longest = 0;
  for (int axis = 0; axis < 3; ++axis)
    longest = std::max(longest, glm::length(glm::dvec3(volume_.index_to_world[axis])) * volume_.dims[axis]);
  return 1 - kernels::exponential(-depth * smallest_spacing(volume_) / longest);
}

double TransferPresets::of_subject(double share) const {
  const SuggestedSurface& first = surfaces_.front();
  const double level = first.inside == Inside::label ? first.level / 2 : first.level;
  const SortedValues above(std::ranges::lower_bound(values_, level), values_.end());
  return above.empty() ? values_.back() : quantile(above, share);
}

Transfer TransferPresets::of_ct(TransferPreset preset) const {
  const double millimetres = volume_.units == "mm" ? smallest_spacing(volume_) : 1;
  Transfer transfer = parse_transfer(scene_field("transfer"), points_of_ct(preset));
  for (TransferPoint& point : transfer) {
    point.opacity = 1 - kernels::exponential(millimetres * kernels::logarithm(1 - point.opacity));
  }
  return transfer;
}

Transfer TransferPresets::of_mri() const {
  const double level = std::min(surfaces_.front().level, of_subject(0));
  const double middle = of_subject(0.5);
  return {{level - 0.25 * (middle - level), {0x70, 0x34, 0x2c}, 0},
          {level + 0.15 * (middle - level), {0xc0, 0x80, 0x6c}, fog(90)},
          {middle, {0xe4, 0xbc, 0xa4}, fog(260)},
          {of_subject(0.97), {0xff, 0xf4, 0xe4}, fog(400)}};
}

Transfer TransferPresets::of_density() const {
  const SuggestedSurface& first = surfaces_.front();
  const double level = std::abs(first.level);
  if (is_signed()) {
    const double peak = std::max(of_subject(0.95), 1.5 * level);
    // Below its threshold, a statistic is noise.
    const double onset = (volume_.quantity == Quantity::unknown ? 0.3 : 0.8) * level;
    return {{-peak, {0xc8, 0xe8, 0xff}, fog(90)}, {-level, {0x38, 0x84, 0xe0}, fog(14)},
            {-onset, {0x20, 0x40, 0xa0}, 0},      {onset, {0xa0, 0x38, 0x18}, 0},
            {level, {0xf0, 0x84, 0x38}, fog(14)}, {peak, {0xff, 0xec, 0xc0}, fog(90)}};
  }
  if (first.inside == Inside::below)
    return {{values_.front(), {0xff, 0xec, 0xc0}, fog(60)}, {first.level, {0xc8, 0x50, 0x30}, 0}};
  const double start = first.inside == Inside::label ? first.level / 2 : std::min(first.level, of_subject(0));
  const double background = std::min(quantile(values_, 0.5), start);
  return {{std::lerp(background, start, 0.6), {0x58, 0x18, 0x20}, 0},
          {start, {0xa0, 0x2c, 0x24}, fog(8)},
          {of_subject(0.5), {0xdc, 0x64, 0x34}, fog(45)},
          {of_subject(0.85), {0xf0, 0xc0, 0x88}, fog(130)},
          {of_subject(0.99), {0xff, 0xf8, 0xe8}, fog(300)}};
}

glm::dvec2 TransferPresets::ramp_span(VolumeMode mode) const {
  const auto at = [&](double share) { return quantile(values_, share); };
  // The three colours share one range, which keeps their balance.
  if (holds_colours(volume_))
    return {0, volume_.type == ScalarType::u8 ? 255 : volume_.overall_statistics().max};
  const double brightest = std::max(at(0.9995), of_subject(0.99));
  switch (mode) {
    case VolumeMode::composite:
      return {std::lerp(at(0.4), std::max(of_subject(0), at(0.4)), 0.4), brightest};
    case VolumeMode::maximum:
      if (is_ct_) return {-100, std::max(brightest, 500.0)};
      // Nearly every ray through a scan meets some of its brighter tissue.
      return volume_.is_lps ? glm::dvec2(of_subject(0.05), of_subject(0.99999))
                            : glm::dvec2(at(0.3), brightest);
    case VolumeMode::minimum:
      if (is_ct_) return {-1050, -400};
      return {at(0.001), std::max(at(0.6), std::lerp(at(0.001), at(0.99), 0.3))};
    case VolumeMode::mean:
      break;
  }
  return is_ct_ ? glm::dvec2(-900, 200) : glm::dvec2(at(0.005), std::lerp(at(0.005), at(0.99), 0.7));
}

/// It starts clear, so that the background shows where there is nothing.
Transfer TransferPresets::ramp_to(Colour colour, VolumeMode mode) const {
  constexpr Colour white{0xff, 0xff, 0xff};
  constexpr Colour dim{0xa0, 0xa0, 0xa0};
  const bool is_blended = mode == VolumeMode::composite;
  Transfer ramp;
  if (holds_colours(volume_) || (!is_blended && colour == white)) {
    // A low opacity lets the colours show through the dark edge that interpolation gives them.
    const double opacity = is_blended ? std::min(fog(60), 0.25) : 1;
    ramp = {{0, {0, 0, 0}, 0}, {0.12, {0x1f, 0x1f, 0x1f}, opacity}, {1, white, opacity}};
  } else if (is_blended) {
    ramp = {{0, dim, 0}, {0.12, dim, fog(1)}, {1, white, fog(40)}};
  } else {
    // On black, these opacities look like an even ramp, and on white they leave no dark fringe.
    ramp = {{0, white, 0}, {0.15, white, 0.02}, {0.4, white, 0.13}, {0.7, white, 0.44}, {1, white, 1}};
  }
  set_span(ramp, ramp_span(mode));
  tint(ramp, colour);
  return ramp;
}

Transfer TransferPresets::overlay(VolumeMode mode) const {
  return transfer(is_signed() ? TransferPreset::density : TransferPreset::fluorescence, mode);
}

}  // namespace isolens
