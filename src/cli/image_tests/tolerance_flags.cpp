#include "cli/image_tests/tolerance_flags.h"

namespace isolens::cli {

app::Tolerances parse_tolerances(const Arguments& arguments) {
  const auto allowance = [&](std::string_view flag) {
    const auto text = arguments.value(flag);
    return text ? std::optional(app::parse_allowance(flag, *text)) : std::nullopt;
  };
  return {app::parse_steps(arguments.value("tolerance").value_or("0")),
          allowance("pixels-tolerance").value_or(app::Allowance()), allowance("area-tolerance"),
          allowance("volume-tolerance"), allowance("pieces-tolerance")};
}

}  // namespace isolens::cli
