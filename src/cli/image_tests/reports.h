#pragma once

#include <span>
#include <string>

#include "app/comparison.h"
#include "cli/console.h"

namespace isolens::cli {

/// A line for the image, and one beneath it for each thing that there is to say.
std::string verdict_text(const app::Verdict& verdict);
Json verdict_json(const app::Verdict& verdict);

size_t count_with(std::span<const app::Verdict> verdicts, app::Verdict::Status status);
/// As in "3 passed, 1 failed".
std::string summary_text(std::span<const app::Verdict> verdicts);

std::string junit_report(std::span<const app::Verdict> verdicts);
/// One page that needs no other file. It holds the pictures of each failure.
std::string html_report(std::span<const app::Verdict> verdicts);

}  // namespace isolens::cli
