#include "cli/image_tests/reports.h"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "gui/common/text.h"

template <>
inline constexpr auto isolens::enum_table<isolens::app::Verdict::Status> =
    std::to_array<EnumEntry<app::Verdict::Status>>({{app::Verdict::Status::passed, "passed", "PASS"},
                                                    {app::Verdict::Status::failed, "failed", "FAIL"},
                                                    {app::Verdict::Status::updated, "updated", "UPDATED"},
                                                    {app::Verdict::Status::error, "error", "ERROR"}});

namespace isolens::cli {
namespace {

using enum app::Verdict::Status;

std::string_view name_of(app::Verdict::Status status) { return enum_entry(status).name; }

std::vector<std::string> remarks_on(const app::Verdict& verdict) {
  std::vector<std::string> remarks = verdict.problems;
  for (const std::string& change : verdict.changes) remarks.push_back("note: " + change);
  if (!verdict.actual.empty()) remarks.push_back("actual: " + verdict.actual.string());
  if (!verdict.difference.empty()) remarks.push_back("difference: " + verdict.difference.string());
  return remarks;
}

/// The result suits XML and HTML, also within an attribute.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : gui::printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return result;
}

std::string base64_of(const std::filesystem::path& path) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 3> bytes{}; file.read(bytes.data(), bytes.size()).gcount() > 0; bytes = {}) {
    uint32_t bits = 0;
    for (const char byte : bytes) bits = bits << 8 | static_cast<uint8_t>(byte);
    for (int digit = 0; digit < 4; ++digit)
      text += digit <= file.gcount() ? digits[bits >> (18 - 6 * digit) & 63] : '=';
  }
  return text;
}

std::string figure(std::string_view caption, const std::filesystem::path& picture) {
  return fmt::format(
      "<figure><figcaption>{0}</figcaption><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"></figure>\n",
      caption, base64_of(picture));
}

std::string html_section(const app::Verdict& verdict) {
  std::string text = fmt::format("<section>\n<h2><span class=\"{0}\">{0}</span> {1}</h2>\n",
                                 name_of(verdict.status), escaped(verdict.baseline.string()));
  for (const std::string& remark : remarks_on(verdict)) text += "<p>" + escaped(remark) + "</p>\n";
  if (!verdict.difference.empty()) {
    text += "<div>\n" + figure("Baseline", verdict.baseline) + figure("Actual", verdict.actual) +
            figure("Difference", verdict.difference) + "</div>\n";
  }
  return text + "</section>\n";
}

constexpr std::string_view html_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>isolens test</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; margin: 2em; color: #1c2028; background: #fff }
section { border-top: 1px solid #d5d9e0; padding: 0.6em 0 }
h2 { font-size: 1em; margin: 0 }
p { margin: 0.1em 0 }
span { display: inline-block; width: 5em; text-align: center; border-radius: 4px; color: #fff; background: #b3261e }
.passed { background: #1d7a45 }
.updated { background: #2f6cc8 }
div { display: flex; gap: 1em; margin: 0.6em 0 }
figure { flex: 1; margin: 0; min-width: 0 }
img { width: 100%; background: repeating-conic-gradient(#ccc 0 25%, #fff 0 50%) 0 0 / 16px 16px }
</style>
)";

}  // namespace

std::string verdict_text(const app::Verdict& verdict) {
  std::string text =
      fmt::format("{:<8}{}\n", enum_entry(verdict.status).label, gui::printable(verdict.baseline.string()));
  for (const std::string& remark : remarks_on(verdict))
    text += fmt::format("        {}\n", gui::printable(remark));
  return text;
}

Json verdict_json(const app::Verdict& verdict) {
  const auto path_or_null = [](const std::filesystem::path& path) {
    return path.empty() ? Json() : Json(path.string());
  };
  return {{"baseline", verdict.baseline.string()},
          {"status", name_of(verdict.status)},
          {"differing_pixels", verdict.differing_pixels},
          {"largest_difference", verdict.largest_difference},
          {"problems", verdict.problems},
          {"changes", verdict.changes},
          {"actual", path_or_null(verdict.actual)},
          {"difference", path_or_null(verdict.difference)}};
}

size_t count_with(std::span<const app::Verdict> verdicts, app::Verdict::Status status) {
  return static_cast<size_t>(std::ranges::count(verdicts, status, &app::Verdict::status));
}

std::string summary_text(std::span<const app::Verdict> verdicts) {
  std::string text =
      fmt::format("{} passed, {} failed", count_with(verdicts, passed), count_with(verdicts, failed));
  if (const size_t count = count_with(verdicts, updated); count > 0)
    text += fmt::format(", {} updated", count);
  if (const size_t count = count_with(verdicts, error); count > 0)
    text += fmt::format(", {} could not be checked", count);
  return text;
}

std::string junit_report(std::span<const app::Verdict> verdicts) {
  std::string cases;
  double seconds = 0;
  for (const app::Verdict& verdict : verdicts) {
    seconds += verdict.seconds;
    std::string remarks;
    for (const std::string& remark : remarks_on(verdict)) remarks += escaped(remark) + "\n";
    cases += fmt::format(R"(    <testcase classname="isolens" name="{}" time="{:.3f}">)",
                         escaped(verdict.baseline.string()), verdict.seconds);
    if (verdict.status == failed || verdict.status == error) {
      cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", verdict.status == failed ? "failure" : "error",
                           escaped(verdict.problems.front()), remarks);
    } else if (!remarks.empty()) {
      cases += "<system-out>" + remarks + "</system-out>";
    }
    cases += "</testcase>\n";
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="isolens" tests="{}" failures="{}" errors="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                     verdicts.size(), count_with(verdicts, failed), count_with(verdicts, error), seconds,
                     cases);
}

std::string html_report(std::span<const app::Verdict> verdicts) {
  std::string page = fmt::format("{}<h1>{}</h1>\n", html_head, summary_text(verdicts));
  for (const app::Verdict::Status status : {error, failed, updated, passed}) {
    for (const app::Verdict& verdict : verdicts) {
      if (verdict.status == status) page += html_section(verdict);
    }
  }
  return page + "</html>\n";
}

}  // namespace isolens::cli
