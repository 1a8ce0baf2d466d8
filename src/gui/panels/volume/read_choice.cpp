#include "gui/panels/volume/read_choice.h"

#include <algorithm>
#include <cctype>

#include "gui/common/text.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "io/open/read_flags.h"

namespace isolens::gui {

std::optional<ReadOptions> draw_read_choice(const Volume& volume, const ReadChoice& choice) {
  const auto text_of = [&](size_t row) {
    const auto& [value, description] = choice.alternatives[row];
    if (value.empty() || value == "all") return printable(description);
    return printable(description.empty() ? value : value + ": " + description);
  };
  const auto flag = std::ranges::find(read_flags(), choice.flag, &Flag::name);
  const std::string_view help =
      flag == read_flags().end() ? "" : flag->help.substr(0, flag->help.find(" 'isolens"));
  std::string label = choice.flag == "component"     ? "Values"
                      : choice.flag == "sequence"    ? "Files"
                      : choice.flag == "frame-order" ? "Order"
                                                     : choice.flag;
  label[0] = static_cast<char>(std::toupper(label[0]));
  start_row(label, help);
  // An array's name says more than its type, and there is seldom room for both.
  const std::string shown =
      choice.flag == "array" ? printable(choice.alternatives[choice.chosen].value) : text_of(choice.chosen);
  const auto chosen = choice_list(label.c_str(), shown, choice.alternatives.size(), text_of, choice.chosen,
                                  rest_of_row(), help);
  if (!chosen || *chosen == choice.chosen) return std::nullopt;
  return with_read_option(volume.read_options, choice.flag, choice.alternatives[*chosen].value);
}

}  // namespace isolens::gui
