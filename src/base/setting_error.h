#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/errors.h"

namespace isolens {

/// A setting's name within a message, such as "min-piece".
struct SettingName {
  std::string name;
};

/// A front end writes a setting as a flag (--min-piece), or as a keyword or JSON key (min_piece).
enum class Spelling : uint8_t { flag, keyword };

std::string spell_setting(std::string_view name, Spelling spelling);

/// A message that mentions settings, and leaves their spelling to whoever shows it.
class SettingMessage {
 public:
  using Part = std::variant<std::string, SettingName>;

  SettingMessage(std::initializer_list<Part> parts) : parts_(parts) {}

  SettingMessage& operator+=(Part part) {
    parts_.push_back(std::move(part));
    return *this;
  }

  std::string worded(Spelling spelling) const;
  /// Returns the first setting that it mentions, which is the one at fault, or else an empty text.
  std::string_view setting() const;

 private:
  std::vector<Part> parts_;
};

/// A value that a setting cannot take. `what` spells the settings as flags.
class SettingError : public UsageError {
 public:
  explicit SettingError(SettingMessage message);
  /// This gives the usual form, "SETTING: cause".
  SettingError(std::string_view setting, const std::string& cause);

  const SettingMessage& message() const { return message_; }

 private:
  SettingMessage message_;
};

}  // namespace isolens
