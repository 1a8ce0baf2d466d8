#pragma once

#include <span>
#include <string>

#include "app/comparison.h"
#include "cli/console.h"

namespace isolens::cli {

/// Gives a line for the picture, and one beneath it for each problem, change and file that was written.
std::string verdict_text(const app::Verdict& verdict);
Json verdict_json(const app::Verdict& verdict);

size_t count_with(std::span<const app::Verdict> verdicts, app::Verdict::Status status);
/// Gives a text such as "3 passed, 1 failed".
std::string summary_text(std::span<const app::Verdict> verdicts);

std::string junit_report(std::span<const app::Verdict> verdicts);
/// The page needs no other file, since it holds the pictures of each failure.
std::string html_report(std::span<const app::Verdict> verdicts);

}  // namespace isolens::cli
