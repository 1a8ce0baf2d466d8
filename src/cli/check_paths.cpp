#include "cli/check_paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "io/decode/text.h"

namespace isolens::cli {

void check_extension(std::string_view flag, const std::string& path, std::string_view extensions) {
  if (is_one_of(lower_case(std::filesystem::path(path).extension().string()), extensions)) return;
  throw UsageError(fmt::format("{}: expected a name that ends in {}, but got '{}'", flag,
                               fmt::join(split_words(extensions), " or "), path));
}

void check_differs(std::string_view flag, const std::filesystem::path& output, const std::string& input,
                   std::string_view role) {
  std::error_code not_there;
  if (std::filesystem::equivalent(std::filesystem::weakly_canonical(output, not_there), input, not_there))
    throw UsageError(fmt::format("{}: '{}' is the {}, and would be replaced", flag, output.string(), role));
}

}  // namespace isolens::cli
