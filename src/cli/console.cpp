#include "cli/console.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/errors.h"

namespace isolens::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw OutputError("the standard output", std::generic_category().message(errno));
  }
}

void print_json(const Json& object) {
  print_result(object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

void print_note(std::string_view text) noexcept {
  std::fprintf(stderr, "isolens: %.*s\n", static_cast<int>(text.size()), text.data());
}

std::string labelled(std::string_view label, std::string_view value) {
  return fmt::format("{:<16}{}\n", label, value);
}

std::string with_commas(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string units_suffix(std::string_view units, int power) {
  if (units.empty()) return "";
  return power == 1 ? fmt::format(" {}", units) : fmt::format(" {}^{}", units, power);
}

}  // namespace isolens::cli
