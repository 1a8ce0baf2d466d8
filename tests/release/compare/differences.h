// What it means for today's output to be the same as a release's.
#pragma once

#include "tests/release/compare/picture.h"
#include "tests/release/compare/recordings.h"

namespace isolens::test::release {

/// Collects a line for each difference.
class Differences {
 public:
  /// `leeway` gives, for a key at any depth, how far its numbers may be off; or null, for any value.
  explicit Differences(Json leeway = Json::object()) : leeway_(std::move(leeway)) {}

  /// Objects may have gained keys. All else must be equal.
  void compare_json(const std::string& place, const Json& recorded, const Json& today);
  /// `is_series` tells for each volume whether it has several frames, and so may have a new kind of hash.
  void compare_scenes(const std::string& name, const std::string& recorded, const std::string& today,
                      const Json& is_series);
  void compare_pixels(const std::string& name, const Picture& recorded, const Picture& today);
  /// `written` is the file's entry in a recorded step.
  void compare_file(const std::string& name, const Topic& topic, const Json& written,
                    const std::string& today);

  /// Empty when there is no difference.
  const std::string& text() const { return text_; }

 private:
  void add(const std::string& place, const std::string& difference);
  void compare_values(const std::string& place, const Json& recorded, const Json& today, double tolerance);
  void compare_objects(const std::string& place, const Json& recorded, const Json& today);
  void compare_pngs(const std::string& name, const Picture& recorded, const Picture& today,
                    const Json& written);
  void compare_tables(const std::string& name, const Json& rows, const std::string& today);

  Json leeway_;
  std::string text_;
};

}  // namespace isolens::test::release
