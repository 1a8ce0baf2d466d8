// People state a level as 80.5, 3sigma, 99%, 80%enclosed or bone. docs/reference/levels.md gives the
// meanings.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

enum class LevelUnit : uint8_t { value, hounsfield, sigma, percentile, enclosed, enclosed_square };

struct TypedLevel {
  /// In the units that count towards one side, a negative number means the lower side.
  double number = 0;
  LevelUnit unit = LevelUnit::value;
};

struct Tissue {
  std::string_view name;
  /// The level is in Hounsfield units.
  double level;
};

inline constexpr std::array<Tissue, 2> tissues{{{"skin", -500.5}, {"bone", 300.5}}};

inline constexpr std::string_view level_forms =
    "a finite number, or such as 3sigma, 99%, 80%enclosed, 80%squared, skin or bone";

std::optional<TypedLevel> parse_level(std::string_view text);

struct Isolevel {
  double level = 0;
  Inside inside = Inside::above;
};

/// Finds the value that `typed` stands for in one frame, and the inside, which is `inside` unless the level
/// implies another. The result is the same at any thread count. Throws UsageError if there is no such level.
Isolevel resolve_level(const TypedLevel& typed, Inside inside, const Volume& volume, int frame,
                       Progress& progress);

/// Describes the finite values of one frame.
Spread compute_spread(const Volume& volume, int frame, Progress& progress);

/// A CT is known by having air near -1000 and soft tissue near 0.
bool is_in_hounsfield_units(const Volume& volume);
/// The same for sorted values that have had `offset` added.
bool has_air_and_tissue(std::vector<double> values, double offset);

}  // namespace isolens
