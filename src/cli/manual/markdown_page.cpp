#include "cli/manual/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <climits>
#include <cmath>

#include "cli/help.h"
#include "scene/fields/field_table.h"

namespace isolens::cli {
namespace {

std::string cell(std::string_view text) { return replaced(text, '|', "\\|"); }

std::string code(std::string_view text) { return text.empty() ? "" : "`" + cell(text) + "`"; }

std::string flag_cells(const CommandFlag& flag) {
  std::string names = fmt::to_string(fmt::join(flag.names, ", "));
  if (!flag.form.empty()) names.append(" ").append(flag.form);
  return fmt::format("| {} | {} |", code(names), cell(flag.help));
}

std::string limits_of(const SceneField& field) {
  if (std::isinf(field.min)) return "";
  return field.max >= INT_MAX ? fmt::format("from {}", field.min)
                              : fmt::format("{} to {}", field.min, field.max);
}

std::string setting_cells(const SceneField& field) {
  const bool has_key = field.storage != FieldStorage::never;
  return fmt::format(" {} | {} |", limits_of(field), has_key ? code(field.key) : "");
}

constexpr std::string_view flags_heading = "| Flag | Meaning |\n|---|---|\n";
constexpr std::string_view settings_heading = "| Flag | Meaning | Limits | Scene key |\n|---|---|---|---|\n";

std::string group_heading(std::string_view group) {
  if (group == "INPUT") return fmt::format("## Input flags\n\n{}", flags_heading);
  if (group == "SURFACE") {
    return fmt::format(
        "## Surface flags\n\nGive a flag of a surface once for all surfaces, or once for each.\n{}\n\n{}",
        switches_help, settings_heading);
  }
  if (group == "PICTURE") return fmt::format("## Picture flags\n\n{}", settings_heading);
  return fmt::format("## Back end flags\n\n{}", flags_heading);
}

std::string command_section(const Command& command) {
  std::string text =
      fmt::format("\n### {}\n\n{}\n\n```\n{}```\n", command.invocation(), command.summary, command.examples);
  std::vector<std::string_view> groups;
  if (command.flags.backend) groups.emplace_back("back end");
  if (command.flags.input) groups.emplace_back("input");
  if (command.flags.surface) groups.emplace_back("surface");
  if (command.flags.picture) groups.emplace_back("picture");
  if (!groups.empty())
    text += fmt::format("\nIt takes these groups of flags: {}.\n", fmt::join(groups, ", "));
  const std::vector<CommandFlag> flags = own_listed_flags(command);
  if (!flags.empty()) text.append("\n").append(flags_heading);
  for (const CommandFlag& flag : flags) text += flag_cells(flag) + "\n";
  return text;
}

}  // namespace

std::string markdown_page() {
  std::string page =
      "# Flags\n\n`isolens manual markdown` writes this page from the program's own tables, so change those "
      "and not the page.\n"
      "\n## Commands\n";
  for (const Command* command : all_commands()) page += command_section(*command);

  std::string_view group;
  for (const CommandFlag& flag : shared_listed_flags()) {
    if (std::exchange(group, flag.group) != flag.group) page += "\n" + group_heading(group);
    const SceneField* const field = find_scene_field(std::string_view(flag.names.back()).substr(2));
    page += flag_cells(flag) + (field != nullptr ? setting_cells(*field) : "") + "\n";
  }

  page +=
      "\n## Settings that have no flag\n\n| Scene key | In each of | Value | Meaning |\n|---|---|---|---|\n";
  for (const SceneField& field : scene_fields()) {
    if (field.is_flag) continue;
    page += fmt::format("| {} | {} | {} | {} |\n", code(field.key), code(field.list), code(field.form),
                        cell(field.help));
  }
  return page;
}

}  // namespace isolens::cli
