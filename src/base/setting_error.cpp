#include "base/setting_error.h"

#include <algorithm>
#include <utility>

namespace isolens {

std::string spell_setting(std::string_view name, Spelling spelling) {
  std::string spelled(name);
  if (spelling == Spelling::flag) return "--" + spelled;
  std::ranges::replace(spelled, '-', '_');
  return spelled;
}

std::string SettingMessage::worded(Spelling spelling) const {
  std::string text;
  for (const Part& part : parts_) {
    const auto* const setting = std::get_if<SettingName>(&part);
    text += setting != nullptr ? spell_setting(setting->name, spelling) : std::get<std::string>(part);
  }
  return text;
}

std::string_view SettingMessage::setting() const {
  for (const Part& part : parts_) {
    if (const auto* const setting = std::get_if<SettingName>(&part)) return setting->name;
  }
  return {};
}

SettingError::SettingError(SettingMessage message)
    : UsageError(message.worded(Spelling::flag)), message_(std::move(message)) {}

SettingError::SettingError(std::string_view setting, const std::string& cause)
    : SettingError(SettingMessage{SettingName{std::string(setting)}, ": " + cause}) {}

}  // namespace isolens
