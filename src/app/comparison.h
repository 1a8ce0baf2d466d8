// Holds a picture that was just rendered against an earlier one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "io/scene/stored_scene.h"

namespace isolens::app {

struct Allowance {
  double amount = 0;
  bool is_percentage = false;

  bool covers(double difference, double whole) const;
};

struct Tolerances {
  /// A pixel differs only if a channel is off by more than this, of 255.
  int steps = 0;
  Allowance pixels;
  /// A measure is asserted only if it has an allowance.
  std::optional<Allowance> area, volume, pieces;
};

// Both throw SettingError.
int parse_steps(const std::string& text);
Allowance parse_allowance(std::string_view setting, const std::string& text);

struct Baseline {
  std::filesystem::path file;
  Image image;
  std::optional<StoredScene> scene;
};

struct Verdict {
  enum class Status : uint8_t { passed, failed, updated, error };

  std::filesystem::path baseline;
  Status status = Status::passed;
  ExitCode exit_code = ExitCode::success;
  /// Where the sizes differ, every pixel that only one picture has counts.
  uint64_t differing_pixels = 0;
  int largest_difference = 0;
  /// What is past its tolerance, or the error.
  std::vector<std::string> problems;
  /// What else is not as it was when the baseline was made.
  std::vector<std::string> changes;
  /// These are the pictures of a failure. They are empty unless the files were written.
  std::filesystem::path actual, difference;
  double seconds = 0;
};

/// Fills in the verdict's counts of pixels, and adds to its problems or its changes.
void compare_pixels(const Image& baseline, const Image& actual, const Tolerances& tolerances,
                    Verdict& verdict);

/// Compares the pixels and all else. Throws InputError when a measure is asserted that the baseline does not
/// hold.
Verdict compare(const Baseline& baseline, const Image& actual, const Scene& scene, const SceneRecord& record,
                const Tolerances& tolerances);

/// Draws the baseline in pale grey. Pixels that differ a little are yellow, and those that differ much red.
Image difference_image(const Image& baseline, const Image& actual, int steps);

inline constexpr std::string_view actual_suffix = ".actual.png";
inline constexpr std::string_view difference_suffix = ".diff.png";
/// The suffix takes the place of the extension.
std::filesystem::path with_suffix(std::filesystem::path picture, std::string_view suffix);

}  // namespace isolens::app
