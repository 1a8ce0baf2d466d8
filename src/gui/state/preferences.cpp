#include "gui/state/preferences.h"

#include <fmt/format.h>

#include "gui/common/text.h"
#include "gui/state/state_file.h"

namespace isolens::gui {
namespace {

/// Resizing the window changes a preference on every frame, which need not be written as often.
constexpr double seconds_between_saves = 0.5;

constexpr std::string_view preferences_name = "window-1";
// After the header, each line is a name, a tab and a number.
constexpr std::string_view preferences_header = "isolens window 1\n";

}  // namespace

Preferences::Preferences(const std::filesystem::path& folder)
    : store_(folder.empty() ? folder : folder / preferences_name), values_(load()) {}

double Preferences::number(std::string_view name, double usual, double min, double max) const {
  const auto found = values_.find(name);
  return found != values_.end() && found->second >= min && found->second <= max ? found->second : usual;
}

void Preferences::set(std::string_view name, double value) {
  if (const auto found = values_.find(name); found != values_.end() && found->second == value) return;
  values_[std::string(name)] = value;
  unsaved_[std::string(name)] = value;
}

std::optional<double> Preferences::save_soon(double now) {
  if (unsaved_.empty()) return std::nullopt;
  if (now < next_save_) return next_save_;
  save();
  next_save_ = now + seconds_between_saves;
  return std::nullopt;
}

Preferences::Values Preferences::load() const {
  Values values;
  const std::string content = read_state_file(store_, preferences_header).value_or("");
  std::string_view rest = content;
  for (size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    const size_t tab = line.find('\t');
    if (tab == std::string_view::npos) continue;
    if (const auto value = parse_typed_number(line.substr(tab + 1)))
      values[std::string(line.substr(0, tab))] = *value;
  }
  return values;
}

void Preferences::save() {
  if (unsaved_.empty()) return;
  // What another window has chosen meanwhile stays.
  unsaved_.merge(load());
  std::string content(preferences_header);
  for (const auto& [name, value] : unsaved_) content += fmt::format("{}\t{}\n", name, value);
  unsaved_.clear();
  write_state_file(store_, content);
}

}  // namespace isolens::gui
